foreach name, suites : {'commands': [], 'joints': [], 'metrics': [], 'replay': 'threads', 'viewer': 'threads', 'page': [],
    'page_details': [], 'reload': 'threads'}
  test('debug-' + name, python, args: files('test_' + name + '.py'), depends: [a3dd, a3dctl], kwargs: test_options,
    suite: ['debug', suites])
endforeach

test('debug-shown-poses',
  executable('test_shown_poses', 'test_shown_poses.c', '../../client-debug/mirror.c',
    dependencies: [check_dep, shard_dep, map_dep]),
  depends: [a3dd, component], kwargs: test_options, suite: 'debug')

benchmark('observer',
  executable('bench_observer', 'bench_observer.c', 'square.c', dependencies: [bench_dep, host_dep, map_fixtures_dep]),
  depends: [a3dd, a3dctl, component], env: test_env, timeout: 300)

if has_recast
  test('debug-page_walking', python, args: files('test_page_walking.py'), depends: [a3dd, a3dctl], kwargs: test_options,
    suite: 'debug')
endif
