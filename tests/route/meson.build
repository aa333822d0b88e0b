streets_dep = declare_dependency(dependencies: [map_fixtures_dep, route_dep],
  link_with: static_library('streets', 'dijkstra.c', 'streets.c', dependencies: [map_fixtures_dep, route_dep]))

test('route-search', executable('test_search', 'test_search.c', dependencies: [check_dep, streets_dep]),
  kwargs: test_options, suite: 'route')

test('route-natives', executable('test_natives', 'test_natives.c', dependencies: [check_dep, shard_dep, streets_dep]),
  depends: [a3dd, component], kwargs: test_options, suite: ['route', 'threads'])

benchmark('routes', executable('bench_routes', 'bench_routes.c', link_with: bench_shard,
    dependencies: [bench_shard_needs, streets_dep]),
  depends: a3dd, env: test_env, timeout: 300)
