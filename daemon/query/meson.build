query_dep = declare_dependency(dependencies: space_dep,
  link_with: static_library('query', 'answer.c', 'flight.c', 'overlap.c', 'serve.c', 'sweep.c', dependencies: space_dep))
