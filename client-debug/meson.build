a3dctl_sources = files('main.c')
a3dctl_deps = [common_dep, cjson_dep]
if fs.exists('map_command.c')
  a3dctl_sources += files('map_command.c', 'map_build.c', 'map_info.c')
  a3dctl_deps += declare_dependency(dependencies: map_dep, compile_args: '-DHAVE_MAP_COMMAND')
endif
a3dctl = executable('a3dctl', a3dctl_sources, dependencies: a3dctl_deps)
