trip_needs = [space_dep, map_fixtures_dep, bench_dep]
if has_recast
  test('nav', executable('test_nav', 'buildings.c', 'field_trip.c', 'test_changes.c', 'test_crowds.c',
      'test_pairs.c', 'test_terrain.c',
      dependencies: [check_dep, trip_needs]),
    kwargs: test_options, suite: 'nav')
endif
