test('world', executable('test_world_parts', 'test_commands.c', 'test_handle_table.c', 'test_joint_set.c',
    'test_records.c', 'test_shape.c',
    dependencies: [check_dep, collide_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'world')
