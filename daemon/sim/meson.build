sim_needs = [shape_dep, map_dep, protocol_dep, common_dep, bullet_binding_dep]

# The solver's kernel is built once for every processor and once for those with AVX2. Full debugging data for so
# much inlined code takes longer to make than the rest of the folder.
kernel_args = get_option('debug') ? ['-g1'] : []
sim_args = []
sim_kernels = [static_library('sim_kernel', 'kernel.c', c_args: kernel_args, dependencies: base_dep)]
if host_machine.cpu_family() in ['x86', 'x86_64']
  sim_args += '-DSOLVER_HAS_AVX2'
  sim_kernels += static_library('sim_kernel_avx2', 'kernel.c', c_args: kernel_args + ['-mavx2', '-DKERNEL_AVX2'],
    dependencies: base_dep)
endif

sim_sources = files('axis.c', 'commands.c', 'drive.c', 'feature.c', 'forces.c', 'ground.c', 'islands.c', 'knock.c',
  'layers.c', 'manifold.c', 'movers.c', 'outcome.c', 'pairs.c', 'patch.c', 'rigid.c', 'sim.c', 'solver.c', 'step.c',
  'surroundings.c', 'touch.c', 'waking.c', 'water.c', 'zones.c')
sim_dep = declare_dependency(
  link_with: static_library('sim', sim_sources, c_args: sim_args, link_with: sim_kernels, dependencies: sim_needs),
  dependencies: sim_needs)
