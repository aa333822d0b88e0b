query_dep = declare_dependency(dependencies: space_dep,
  link_with: static_library('query', 'answer.c', 'flight.c', 'overlap.c', 'routes.c', 'serve.c', 'slow_shapes.c', 'sweep.c', 'walk.c',
    dependencies: space_dep))
