world_sources = files('body.c', 'body_index.c', 'buildings.c', 'checks.c', 'command_check.c', 'compound.c', 'enclosure.c',
  'explain.c', 'extras.c',
  'handle_table.c', 'joint.c', 'joint_record.c', 'joint_report.c', 'joint_set.c',
  'physics_settings.c', 'properties.c', 'ray.c', 'record_cache.c', 'record_store.c', 'shape.c',
  'travel.c')
world_needs = [protocol_dep, map_dep]
world_dep = declare_dependency(dependencies: world_needs,
  link_with: static_library('world', world_sources, dependencies: world_needs))
