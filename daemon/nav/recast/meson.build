recast_binding_dep = declare_dependency(
  link_with: static_library('recast_binding', 'detour.cpp', 'recast.cpp', dependencies: [base_dep, recast_deps],
    cpp_args: ['-fno-exceptions']),
  dependencies: [common_dep, recast_deps])
