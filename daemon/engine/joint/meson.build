mechanism_needs = [bullet_binding_dep, solve_dep, world_dep]
# Pairing the parts of vectors costs GCC more in shuffles and stalls than it saves here.
mechanism_dep = declare_dependency(dependencies: mechanism_needs,
  link_with: static_library('mechanism', 'anchors.c', 'coupling.c', 'laws.c', 'mechanism.c', 'ordering.c', 'patch.c', 'pieces.c',
    'positions.c', 'rows.c', 'sparse.c', 'stiffness.c', 'velocities.c', c_args: '-fno-tree-slp-vectorize', dependencies: mechanism_needs))
