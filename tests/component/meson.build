needs = [component]
if programs
  needs += a3dd
endif

shard_dep = declare_dependency(
  link_with: static_library('shard', 'accessors.c', 'agreement.c', 'mock.c', 'relay.c', 'shard.c',
    dependencies: [world_dep, bench_dep]),
  dependencies: [host_dep, world_dep])

# These need no daemon, so they run against the 32-bit component too.
foreach name, more : {'natives': [], 'mirror': [], 'pose_cache': [], 'events': [], 'entities': [], 'cost': ['meter.c'],
    'joint_mirror': []}
  test('component-' + name,
    executable('test_' + name, 'test_' + name + '.c', more, dependencies: [check_dep, shard_dep]),
    depends: component, kwargs: test_options, suite: 'component')
endforeach

test('component-pace', executable('test_pace', 'test_pace.c', pace_source, dependencies: [check_dep, world_dep]),
  kwargs: test_options, suite: 'component')

fuzz_component_dep = declare_dependency(sources: files('fuzz_component.c'), link_whole: component_lib,
  dependencies: [host_dep, component_deps, map_fixtures_dep])
test('component-fuzz', executable('test_fuzz', 'test_fuzz.c', dependencies: [check_dep, fuzz_component_dep]),
  kwargs: test_options, suite: 'component')

if not programs
  subdir_done()
endif

foreach name : ['listing', 'solids']
  test('component-' + name,
    executable('test_' + name, 'test_' + name + '.c', 'small_map.c', dependencies: [check_dep, shard_dep, map_fixtures_dep]),
    depends: needs, kwargs: test_options, suite: 'component')
endforeach

ledger_dep = declare_dependency(sources: files('ledger.c', '../query/town.c'), dependencies: map_fixtures_dep)
test('component-rebuild', executable('test_rebuild', 'test_rebuild.c', dependencies: [check_dep, shard_dep, ledger_dep]),
  depends: needs, kwargs: test_options, suite: 'component')

foreach name, suites : {'carrying': [], 'characters': [], 'joints': [],
    'physics': [], 'reentry': [], 'reload': ['threads'], 'setup': [], 'slow': [], 'shards': ['threads'], 'convergence': ['threads']}
  test('component-' + name,
    executable('test_' + name, 'test_' + name + '.c', name == 'physics' ? ['small_map.c'] : [],
      dependencies: [check_dep, shard_dep, map_fixtures_dep]),
    depends: needs, kwargs: test_options, suite: ['component'] + suites)
endforeach

test('component-lookup',
  executable('test_lookup', 'test_lookup.c', export_dynamic: true, dependencies: [check_dep, shard_dep]),
  depends: needs, kwargs: test_options, suite: ['component', 'threads'])

test('component-3dandreas', python, args: files('test_3dandreas.py'), kwargs: test_options, suite: 'component')
test('component-reference', python, args: files('test_reference.py'), kwargs: test_options, suite: 'component')

if get_option('fuzz')
  executable('fuzz_component', dependencies: fuzz_component_dep, link_args: '-fsanitize=fuzzer')
endif

# The helpers that these share with the tests report a failure as tests do.
bench_checks_dep = declare_dependency(sources: files('bench_checks.c'), dependencies: shard_dep)
benchmark('component',
  executable('bench_component', 'bench_component.c', 'meter.c', dependencies: [bench_checks_dep, sim_scenes_dep]),
  depends: needs, env: test_env, timeout: 300)
benchmark('faults', executable('bench_faults', 'bench_faults.c', dependencies: [bench_checks_dep, ledger_dep]),
  depends: needs, env: test_env, timeout: 600)
benchmark('rebuild', executable('bench_rebuild', 'bench_rebuild.c', dependencies: [bench_checks_dep, ledger_dep]),
  depends: needs, env: test_env, timeout: 300)
benchmark('solids',
  executable('bench_solids', 'bench_solids.c', dependencies: [bench_checks_dep, map_fixtures_dep]),
  depends: needs, env: test_env, timeout: 300)
