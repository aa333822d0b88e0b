support_lib = static_library('support', 'scratch.c', 'bench.c', dependencies: common_dep)
bench_dep = declare_dependency(link_with: support_lib, dependencies: common_dep)

# Supplies main().
check_dep = declare_dependency(link_whole: static_library('check', 'check.c', dependencies: bench_dep),
  dependencies: bench_dep)
