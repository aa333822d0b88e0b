protocol_page = executable('protocol_page', 'protocol_page.c', dependencies: world_dep)
run_target('protocol-page', command: [protocol_page, meson.project_source_root() / 'docs/developing/protocol.md'])

fuzzed_daemon = declare_dependency(sources: files('fuzz_daemon.c', 'fuzz_records.c'),
  dependencies: [daemon_dep, map_fixtures_dep])
if get_option('fuzz')
  executable('fuzz_daemon', dependencies: fuzzed_daemon, link_args: '-fsanitize=fuzzer')
endif
test('daemon-parts', executable('test_parts', 'test_jobs.c', 'test_parts.c', dependencies: [check_dep, fuzzed_daemon]),
  kwargs: test_options, suite: ['daemon', 'threads'])
test('daemon-client', executable('test_client', 'test_client.c', dependencies: [check_dep, host_dep, world_dep]),
  depends: a3dd, kwargs: test_options, suite: 'daemon')

town = custom_target(output: 'town.map',
  command: [executable('make_map', 'make_map.c', dependencies: map_fixtures_dep), '@OUTPUT@'],
  build_by_default: true)

foreach name, suites : {'protocol': [], 'spaces': 'threads', 'failures': 'threads', 'isolation': 'threads', 'access': [], 'setup': [], 'systemd': []}
  test('daemon-' + name, python, args: files('test_' + name + '.py'), depends: [a3dd, protocol_page, town],
    kwargs: test_options, suite: ['daemon', suites])
endforeach

bench_shard_needs = [sim_scenes_dep, host_dep, world_dep, dependency('threads')]
bench_shard = static_library('bench_shard', 'bench_shard.c', 'echo.c', dependencies: bench_shard_needs)
daemon_benches = {}
foreach name : ['daemon', 'round_trip', 'shards']
  daemon_benches += {name: executable('bench_' + name, 'bench_' + name + '.c', link_with: bench_shard,
    dependencies: bench_shard_needs)}
  benchmark(name.replace('_', '-'), daemon_benches[name], depends: a3dd, env: test_env, timeout: 300)
endforeach
benchmark('offenders', daemon_benches['shards'], args: 'offenders', depends: a3dd, env: test_env, timeout: 300)

test('daemon-events', executable('test_events', 'test_events.c', dependencies: [check_dep, host_dep]),
  depends: [a3dd, component], kwargs: test_options, suite: 'daemon')
benchmark('isolation', executable('bench_isolation', 'bench_isolation.c', link_with: bench_shard,
  dependencies: bench_shard_needs), depends: [a3dd, component], env: test_env, timeout: 300)
