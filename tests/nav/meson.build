trip_dep = declare_dependency(sources: files('field_trip.c'), dependencies: [bench_dep, space_dep, map_fixtures_dep])

# The linker then has no need of the library's own mesh/.
test('nav-straight', executable('test_straight', 'test_straight.c', no_mesh_source, dependencies: [check_dep, trip_dep]),
  kwargs: test_options, suite: 'nav')

if not has_recast
  subdir_done()
endif

test('nav', executable('test_nav', 'buildings.c', 'test_changes.c', 'test_crowds.c', 'test_pairs.c', 'test_terrain.c',
    dependencies: [check_dep, trip_dep]),
  kwargs: test_options, suite: 'nav')
test('nav-goals', executable('test_goals', 'test_goals.c', dependencies: [check_dep, shard_dep, map_fixtures_dep]),
  depends: [a3dd, component], kwargs: test_options, suite: ['nav', 'threads'])
test('nav-recording', python, args: files('test_recording.py'), depends: [a3dd, a3dctl], kwargs: test_options,
  suite: ['nav', 'threads'])

benchmark('navigation', executable('bench_nav', 'bench_nav.c', 'chase.c',
    dependencies: [bench_checks_dep, map_fixtures_dep]),
  depends: [a3dd, component], env: test_env, timeout: 300)
benchmark('navigator', executable('bench_navigator', 'bench_navigator.c', 'chase.c', dependencies: trip_dep),
  env: test_env, timeout: 300)
