world_sources = files('body.c', 'command_check.c', 'extras.c', 'primitive.c', 'properties.c')
world_needs = [protocol_dep, map_dep]
world_dep = declare_dependency(dependencies: world_needs,
  link_with: static_library('world', world_sources, dependencies: world_needs))
