character_sources = files('collider.c', 'collider_cache.c', 'crowd.c', 'movers.c', 'obstacles.c', 'rules.c',
  'slide.c')
character_needs = [sim_dep]
character_dep = declare_dependency(dependencies: character_needs,
  link_with: static_library('character', character_sources, dependencies: character_needs))
