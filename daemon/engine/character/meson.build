character_sources = files('crowd.c', 'obstacle.c', 'rules.c', 'stride.c', 'terrain.c')
character_needs = [sim_dep]
character_dep = declare_dependency(dependencies: character_needs,
  link_with: static_library('character', character_sources, dependencies: character_needs))
