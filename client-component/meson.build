component_sources = files(
  'component.c', 'entities.c', 'events.c', 'frames.c', 'link.c', 'link_calls.c', 'lookup.c', 'mirror.c', 'outbox.c',
  'private_daemon.c', 'process_' + platform + '.c', 'session.c', 'settings.c', 'shards.c', 'shelf.c',
  'thread_' + platform + '.c', 'wire.c', 'zones.c',
  'natives/characters.c', 'natives/objects.c', 'natives/properties.c', 'natives/status.c')
subdir('omp')
subdir('follow')
subdir('queries')
component_sources += omp_sources + follow_sources + queries_sources

# A library of its own, so that the fuzz target can link it.
component_deps = [map_dep, protocol_dep, omp_deps]
component_lib = static_library('component', component_sources, dependencies: component_deps)

component = shared_library('a3d', link_whole: component_lib, name_prefix: '', dependencies: component_deps,
  link_args: platform == 'win32' ? ['-static'] : ['-Wl,--gc-sections'])
