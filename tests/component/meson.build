if not is_variable('component')
  subdir_done()
endif
needs = [component]
if is_variable('a3dd')
  needs += a3dd
endif

shard_dep = declare_dependency(
  link_with: static_library('shard', 'agreement.c', 'mock.c', 'relay.c', 'shard.c', dependencies: [protocol_dep, bench_dep]),
  dependencies: [host_dep, protocol_dep])

# These need no daemon, so they run against the 32-bit component too.
foreach name : ['natives', 'mirror', 'events', 'entities']
  test('component-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [check_dep, shard_dep]),
    depends: component, kwargs: test_options, suite: 'component')
endforeach

if not programs
  subdir_done()
endif
foreach name, suites : {'physics': [], 'setup': [], 'shards': ['threads'], 'convergence': ['threads']}
  test('component-' + name,
    executable('test_' + name, 'test_' + name + '.c', name == 'physics' ? ['small_map.c'] : [],
      dependencies: [check_dep, shard_dep, map_fixtures_dep]),
    depends: needs, kwargs: test_options, suite: ['component'] + suites)
endforeach
