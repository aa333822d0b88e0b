settings_needs = [system_dep, world_dep, cjson_dep]
settings_dep = declare_dependency(dependencies: settings_needs,
  link_with: static_library('settings', 'file.c', 'flags.c', 'keys.c', 'settings.c', 'text_file.c',
    dependencies: settings_needs))
