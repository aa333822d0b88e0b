nav_sources = files('avoidance.c', 'navigator.c', 'scenery.c', 'steering.c')
nav_needs = [engine_dep]

# The build without Recast is always compiled, so that the tests can try it.
straight_nav_dep = declare_dependency(dependencies: nav_needs,
  link_with: static_library('straight_nav', nav_sources, 'no_mesh.c', dependencies: nav_needs,
    build_by_default: not has_recast))
nav_dep = straight_nav_dep

if has_recast
  subdir('recast')
  nav_needs += recast_binding_dep
  nav_dep = declare_dependency(dependencies: nav_needs,
    link_with: static_library('nav', nav_sources, 'mesh/cache.c', 'mesh/facets.c', 'mesh/field.c', 'mesh/links.c',
      'mesh/questions.c', 'mesh/search.c', 'mesh/tile.c', 'mesh/way.c', dependencies: nav_needs))
endif
