stream_sources = files('audience.c', 'nearest.c', 'spending.c', 'stream.c', 'subjects.c', 'touches.c')
stream_needs = [plan_dep]
stream_dep = declare_dependency(dependencies: stream_needs,
  link_with: static_library('stream', stream_sources, dependencies: stream_needs))
