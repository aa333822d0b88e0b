query_sources = files('answer.c', 'overlap.c', 'sweep.c')
query_sources += files('../space/scene.c')
query_dep = declare_dependency(dependencies: models_dep,
  link_with: static_library('query', query_sources, dependencies: models_dep))
