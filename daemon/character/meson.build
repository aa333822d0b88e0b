character_dep = declare_dependency(dependencies: shape_dep,
  link_with: static_library('character', 'crowd.c', 'obstacle.c', 'rules.c', 'stride.c', 'terrain.c',
    dependencies: shape_dep))
