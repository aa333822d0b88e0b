test('released', executable('test_released', 'test_released.c', '../component/small_map.c',
    dependencies: [check_dep, shard_dep, map_fixtures_dep]),
  depends: [component, a3dd], kwargs: test_options, suite: 'released')
