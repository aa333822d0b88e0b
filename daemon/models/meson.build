models_sources = files('models.c', 'describe.c', 'model_settings.c', 'substance.c')
models_needs = [collide_dep, cjson_dep]
models_dep = declare_dependency(dependencies: models_needs,
  link_with: static_library('models', models_sources, dependencies: models_needs))
