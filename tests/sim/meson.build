test('sim', executable('test_sim', 'lab.c', 'test_truth.c',
    dependencies: [check_dep, sim_dep, map_fixtures_dep, dependency('threads')]),
  kwargs: test_options, suite: 'sim')
