demo = executable('a3d-demo', 'demo.c', 'yard.c', dependencies: [host_dep, map_fixtures_dep])
test('demo', python, args: files('test_demo.py'), depends: demo, kwargs: test_options, suite: 'demo')
