foreach part : ['omp', 'follow', 'mirror', 'link', 'local', 'routes', 'natives']
  subdir(part)
endforeach
component_sources = [files('component.c', 'settings/settings.c'), omp_sources, link_sources, mirror_sources, follow_sources,
  local_sources, routes_sources, natives_sources]

# A library of its own, so that the fuzz target can link it.
component_deps = [world_dep, omp_deps]
component_lib = static_library('component', component_sources, dependencies: component_deps)

component = shared_library('a3d', link_whole: component_lib, name_prefix: '', dependencies: component_deps,
  link_args: platform == 'win32' ? ['-static'] : ['-Wl,--gc-sections'])
