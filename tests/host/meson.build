# The component finds the host's $CAPI functions among the program's own symbols.
host_lib = static_library('host',
  'arguments.c', 'daemon.c', 'attachments.c', 'entities.c', 'host.c', 'interface.c', 'objects.c', 'player_objects.c',
  'scripts.c', 'sockets.c',
  'streamer.c',
  dependencies: bench_dep)
host_dep = declare_dependency(link_whole: host_lib, link_args: '-rdynamic', dependencies: [bench_dep, omp_deps])

probe = shared_module('probe', 'probe.c', omp_sources, name_prefix: '', dependencies: [common_dep, omp_deps])
foreach name : ['binding', 'world']
  test('host-' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [check_dep, host_dep],
      c_args: '-DPROBE_PATH="@0@"'.format(probe.full_path())),
    depends: probe, kwargs: test_options, suite: 'host')
endforeach
