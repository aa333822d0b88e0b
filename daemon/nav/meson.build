nav_sources = files('avoidance.c', 'navigator.c', 'scenery.c', 'steering.c')
nav_needs = [engine_dep]
no_mesh_source = files('no_mesh.c')
if has_recast
  subdir('recast')
  nav_needs += recast_binding_dep
  nav_sources += files('mesh/cache.c', 'mesh/facets.c', 'mesh/field.c', 'mesh/links.c', 'mesh/questions.c',
    'mesh/search.c', 'mesh/tile.c', 'mesh/way.c')
else
  nav_sources += no_mesh_source
endif
nav_dep = declare_dependency(dependencies: nav_needs,
  link_with: static_library('nav', nav_sources, dependencies: nav_needs))
