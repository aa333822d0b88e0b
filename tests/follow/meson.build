link_model_dep = declare_dependency(dependencies: common_dep,
  link_with: static_library('link_model', 'link_model.c', dependencies: common_dep))
test('follow-link-model', executable('test_link_model', 'test_link_model.c', dependencies: [check_dep, link_model_dep]),
  kwargs: test_options, suite: 'follow')

screen_dep = declare_dependency(dependencies: host_dep,
  link_with: static_library('screen', 'live.c', 'screen.c', 'traffic.c', dependencies: [bench_dep, world_dep]))
rig_needs = [engine_dep, screen_dep, map_fixtures_dep, link_model_dep]
rig_dep = declare_dependency(dependencies: rig_needs,
  link_whole: static_library('rig', 'gauge.c', 'outings.c', 'rig.c', 'scenes.c', 'visitor.c', follow_sources,
    following_natives, omp_sources, dependencies: [engine_dep, map_fixtures_dep, bench_dep]))
watch_dep = declare_dependency(dependencies: [check_dep, rig_dep],
  link_with: static_library('watch', 'watch.c', dependencies: [check_dep, engine_dep]))

foreach name : ['screen', 'orders', 'aim', 'objects', 'budget', 'attached', 'gait', 'scenes', 'nearby', 'players', 'statics',
  'joints']
  test('follow-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: watch_dep),
    kwargs: test_options, suite: 'follow')
endforeach
test('follow-route-display', executable('test_route_display', 'test_route_display.c', routes_sources,
    route_display_natives, dependencies: watch_dep),
  kwargs: test_options, suite: 'follow')
test('follow-live', executable('test_live', 'test_live.c', dependencies: [check_dep, screen_dep]),
  depends: [a3dd, component], kwargs: test_options, suite: 'follow')
benchmark('follow', executable('bench_follow', 'bench_follow.c', dependencies: rig_dep), env: test_env, timeout: 600)
benchmark('follow-live', executable('bench_live', 'bench_live.c', dependencies: screen_dep),
  depends: [a3dd, component], env: test_env, timeout: 600)
benchmark('nearby', executable('bench_nearby', 'bench_nearby.c', dependencies: rig_dep), env: test_env, timeout: 900)
bench_city = executable('bench_city', 'bench_city.c', dependencies: [screen_dep, map_fixtures_dep])
benchmark('nearby-live', bench_city, depends: [a3dd, component], env: test_env, timeout: 600)
benchmark('mix', bench_city, args: 'mix', depends: [a3dd, component], env: test_env, timeout: 600)
benchmark('planner', executable('bench_planner', 'bench_planner.c', dependencies: [plan_dep, sim_scenes_dep]),
  env: test_env, timeout: 600)
executable('plot_bounce', 'plot_bounce.c', dependencies: rig_dep)
