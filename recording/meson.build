recording_sources = files('format.c', 'reader.c')
recording_needs = [world_dep]
recording_dep = declare_dependency(dependencies: recording_needs,
  link_with: static_library('recording', recording_sources, dependencies: recording_needs))
