forms_dep = declare_dependency(dependencies: collide_dep,
  link_with: static_library('forms', 'forms.c', dependencies: collide_dep))

test('compound-motion', executable('test_motion', 'test_measures.c',
    dependencies: [forms_dep, joint_lab_dep, models_dep]),
  kwargs: test_options, suite: 'compound')
