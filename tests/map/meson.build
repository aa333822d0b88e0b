map_fixtures_dep = declare_dependency(
  link_with: static_library('map_fixtures', 'fixtures.c', 'synthetic.c', dependencies: map_dep),
  dependencies: map_dep)

test('map', executable('test_map', 'brute.c', 'scenes.c', 'test_rays.c',
    dependencies: [check_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'map')

# The peer of the benchmarks. Its flags ask for AVX2, so give it only to libraries that hold nothing of ours.
jolt_dep = dependency('', required: false)
jolt_rays_dep = jolt_dep
if get_option('jolt') != ''
  jolt_lib = get_option('jolt') / 'lib'
  jolt_dep = declare_dependency(
    compile_args: ['-isystem', get_option('jolt') / 'include', '-DNDEBUG', '-DJPH_SHARED_LIBRARY',
      '-DJPH_CROSS_PLATFORM_DETERMINISTIC', '-DJPH_OBJECT_STREAM', '-DJPH_USE_AVX2', '-DJPH_USE_AVX',
      '-DJPH_USE_SSE4_1', '-DJPH_USE_SSE4_2', '-DJPH_USE_LZCNT', '-DJPH_USE_TZCNT', '-DJPH_USE_F16C',
      '-mavx2', '-mbmi', '-mpopcnt', '-mlzcnt', '-mf16c'],
    link_args: [jolt_lib / 'libJolt.so', '-Wl,-rpath,' + jolt_lib],
    dependencies: dependency('threads'))
  jolt_rays_dep = declare_dependency(
    link_with: static_library('jolt_rays', 'jolt_rays.cpp', dependencies: [jolt_dep, base_dep]),
    dependencies: [map_fixtures_dep, jolt_dep.partial_dependency(link_args: true)])
  jolt_rays = executable('jolt_rays', 'jolt_rays_main.c', dependencies: [jolt_rays_dep, bench_dep])
endif

benchmark('rays', executable('bench_rays', jolt_dep.found() ? 'bench_rays.c' : 'bench_rays_skipped.c',
    dependencies: [jolt_rays_dep, bench_dep]),
  env: test_env)
benchmark('map', executable('bench_map', 'bench_map.c', dependencies: [map_fixtures_dep, bench_dep]),
  env: test_env, timeout: 300)
