sim_lab_needs = [check_dep, sim_dep, map_fixtures_dep]
sim_lab_dep = declare_dependency(link_with: static_library('sim_lab', 'lab.c', 'storm.c', dependencies: sim_lab_needs),
  dependencies: sim_lab_needs)
joint_lab_dep = declare_dependency(dependencies: sim_lab_dep,
  link_with: static_library('joint_lab', 'joint_lab.c', dependencies: sim_lab_dep))

test('sim', executable('test_sim', 'test_entities.c', 'test_events.c', 'test_extremes.c', 'test_heaps.c', 'test_knocks.c',
    'test_controls.c', 'test_flight.c', 'test_resting.c', 'test_rolling.c', 'test_stacks.c', 'test_teleports.c',
    'test_layers.c', 'test_meshes.c', 'test_properties.c', 'test_shapes.c', 'test_travel.c', 'test_truth.c', 'test_waking.c',
    'test_zones.c', dependencies: [sim_lab_dep, models_dep]),
  kwargs: test_options, suite: 'sim')
test('sim-repeat', executable('test_repeat', 'test_repeat.c', dependencies: [joint_lab_dep, dependency('threads')]),
  kwargs: test_options, suite: ['sim', 'threads'])

scene_peers = [static_library('peer_bullet', 'peer_bullet.cpp', dependencies: [base_dep, bullet_dep])]
if jolt_dep.found()
  scene_peers += static_library('peer_jolt', 'peer_jolt.cpp', dependencies: [base_dep, jolt_dep])
endif
scene_needs = [sim_dep, map_fixtures_dep, bench_dep]
sim_scenes_dep = declare_dependency(
  link_with: static_library('sim_scenes', 'jointed_scenes.c', 'scenes.c', c_args: jolt_dep.found() ? '-DHAVE_JOLT' : [],
    link_with: scene_peers, dependencies: scene_needs),
  dependencies: scene_needs + jolt_dep.partial_dependency(link_args: true))

benchmark('step', executable('bench_step', 'bench_step.c', dependencies: sim_scenes_dep), env: test_env,
  timeout: 1200)
geometry_peer_dep = declare_dependency(dependencies: [sim_dep, bench_dep],
  link_with: static_library('peer_geometry', 'peer_geometry.cpp', dependencies: [base_dep, bullet_dep]))
benchmark('narrow', executable('bench_narrow', 'bench_narrow.c', dependencies: geometry_peer_dep), env: test_env)
benchmark('hull', executable('bench_hull', 'bench_hull.c', dependencies: [geometry_peer_dep, map_fixtures_dep]),
  env: test_env)

test('sim-pinned', executable('test_pinned', 'test_pinned.c', '../character/walkers.c',
    dependencies: [sim_lab_dep, sim_scenes_dep, engine_dep]),
  kwargs: test_options, suite: 'sim')

pileups_needs = [engine_dep, map_fixtures_dep, dependency('threads')]
pileups_dep = declare_dependency(dependencies: pileups_needs,
  link_with: static_library('pileups', 'pileups.c', dependencies: pileups_needs))
test('sim-pileups', executable('test_pileups', 'test_pileups.c', 'test_planned.c',
    dependencies: [check_dep, pileups_dep]),
  kwargs: test_options, suite: 'sim')
test('sim-abandon', executable('test_abandon', 'test_abandon.c', dependencies: [check_dep, pileups_dep]),
  kwargs: test_options, suite: ['sim', 'threads'])
benchmark('pileups', executable('bench_pileups', 'bench_pileups.c', dependencies: [bench_dep, pileups_dep]),
  env: test_env, timeout: 600)

test('sim-joints', executable('test_joints', 'test_joint_extremes.c', 'test_joint_neighbours.c', 'test_joint_scenes.c',
    'test_joint_teleports.c', 'test_joints.c', dependencies: joint_lab_dep),
  kwargs: test_options, suite: 'sim')

test('sim-shares', executable('test_shares', 'test_shares.c', dependencies: [joint_lab_dep, system_dep]),
  kwargs: test_options, suite: ['sim', 'threads'])
benchmark('threads', executable('bench_threads', 'bench_threads.c', dependencies: [sim_scenes_dep, system_dep]),
  env: test_env, timeout: 600)
