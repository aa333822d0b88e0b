natives_needs = programs ? [component, a3dd] : [component]

test('natives', executable('test_natives', '../query/town.c', 'visit.c', 'test_discs.c', 'test_entities.c', 'test_local.c',
    'test_map.c', 'test_outage.c', 'test_overwriting.c', 'test_rays.c', dependencies: [check_dep, shard_dep, map_fixtures_dep]),
  depends: natives_needs, kwargs: test_options, suite: 'natives')

benchmark('single-rays', executable('bench_single_rays', 'bench_single_rays.c',
    dependencies: [host_dep, map_fixtures_dep]),
  depends: natives_needs, env: test_env, timeout: 300)
