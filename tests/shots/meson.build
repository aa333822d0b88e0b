test('history', executable('test_history', '../query/stage.c', 'test_history.c',
    dependencies: [check_dep, query_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'shots')

test('shots', executable('test_shots', '../natives/visit.c', '../query/town.c', 'range.c', 'test_filters.c',
    'test_movement.c', 'test_object_shots.c', 'test_timing.c', 'test_tracing.c',
    dependencies: [check_dep, shard_dep, map_fixtures_dep]),
  depends: natives_needs, kwargs: test_options, suite: 'shots')

benchmark('shots', executable('bench_shots', 'bench_shots.c', '../daemon/echo.c',
    dependencies: [host_dep, world_dep, map_fixtures_dep, bench_dep]),
  depends: natives_needs, env: test_env, timeout: 300)
