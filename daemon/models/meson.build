models_sources = files('models.c', 'describe.c', 'hollow.c', 'model_settings.c', 'substance.c')
built_in_text = fs.read('../../client-pawn/models.json').replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
models_sources += configure_file(input: 'built_in.c.in', output: 'built_in.c', configuration: {'TEXT': built_in_text})
models_needs = [collide_dep, decompose_dep, settings_dep]
models_dep = declare_dependency(dependencies: models_needs,
  link_with: static_library('models', models_sources, dependencies: models_needs))
