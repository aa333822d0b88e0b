forms_library = static_library('forms', 'forms.c', dependencies: collide_dep)
forms_dep = declare_dependency(dependencies: [check_dep, collide_dep], link_with: forms_library)

test('compound-motion', executable('test_motion', 'test_measures.c', 'test_motion.c', 'test_riders.c',
    dependencies: [forms_dep, joint_lab_dep, models_dep]),
  kwargs: test_options, suite: 'compound')
test('compound-settings', executable('test_settings', 'test_settings.c', '../query/stage.c',
    dependencies: [check_dep, query_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'compound')
test('compound-scripts', executable('test_scripts', 'test_scripts.c', dependencies: [forms_dep, shard_dep, map_fixtures_dep]),
  depends: [component, a3dd], kwargs: test_options, suite: 'compound')
test('compound-tools', python, args: files('test_tools.py'), depends: [a3dd, a3dctl], kwargs: test_options,
  suite: 'compound')

benchmark('compounds', executable('bench_compounds', 'bench_compounds.c', '../component/bench_checks.c',
    dependencies: [bench_dep, sim_dep, models_dep, map_fixtures_dep], link_with: forms_library),
  env: test_env, timeout: 120)
