if not is_variable('engine_dep')
  subdir_done()
endif

screen_dep = declare_dependency(dependencies: host_dep,
  link_with: static_library('screen', 'live.c', 'screen.c', 'traffic.c', dependencies: bench_dep))
rig_needs = [engine_dep, screen_dep, map_fixtures_dep]
rig_dep = declare_dependency(dependencies: rig_needs,
  link_with: static_library('rig', 'gauge.c', 'rig.c', 'scenes.c', follow_sources, omp_sources,
    dependencies: [engine_dep, map_fixtures_dep, bench_dep]))
watch_dep = declare_dependency(dependencies: [check_dep, rig_dep],
  link_with: static_library('watch', 'watch.c', dependencies: [check_dep, engine_dep]))

foreach name : ['screen', 'orders', 'aim', 'objects', 'budget', 'attached']
  test('follow-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: watch_dep),
    kwargs: test_options, suite: 'follow')
endforeach
if is_variable('a3dd')
  test('follow-live', executable('test_live', 'test_live.c', dependencies: [check_dep, screen_dep]),
    depends: [a3dd, component], kwargs: test_options, suite: 'follow')
endif
if fs.exists('tune.c')
  executable('tune', 'tune.c', dependencies: rig_dep)
endif
