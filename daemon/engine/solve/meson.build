# The solver's kernel is built once for every processor and once for those with AVX2. Full debugging data for so
# much inlined code takes longer to make than the rest of the engine.
kernel_args = get_option('debug') ? ['-g1'] : []
solve_args = []
solve_kernels = [static_library('kernel', 'kernel.c', c_args: kernel_args, dependencies: base_dep)]
if host_machine.cpu_family() in ['x86', 'x86_64']
  solve_args += '-DSOLVER_HAS_AVX2'
  solve_kernels += static_library('kernel_avx2', 'kernel.c', c_args: kernel_args + ['-mavx2', '-DKERNEL_AVX2'],
    dependencies: base_dep)
endif

solve_dep = declare_dependency(dependencies: common_dep,
  link_with: static_library('solve', 'solver.c', c_args: solve_args, link_with: solve_kernels,
    dependencies: common_dep))
