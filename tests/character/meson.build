course_needs = [engine_dep, map_fixtures_dep]
test('character', executable('test_character', 'course.c', 'test_figures.c', 'test_movers.c', 'test_objects.c',
    'test_obstacles.c', 'test_steps.c', 'test_terrain.c',
    dependencies: [check_dep, course_needs]),
  kwargs: test_options, suite: 'character')
benchmark('character', executable('bench_character', 'bench_character.c', 'walkers.c',
    dependencies: [bench_dep, course_needs]),
  env: test_env)
test('character-recording', python, args: files('test_recording.py'), depends: [a3dd, a3dctl], kwargs: test_options,
  suite: 'character')
