map_fixtures_dep = declare_dependency(
  link_with: static_library('map_fixtures', 'fixtures.c', 'synthetic.c', dependencies: map_dep),
  dependencies: map_dep)

test('map', executable('test_map', 'brute.c', 'scenes.c', 'test_rays.c',
    dependencies: [check_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'map')

# The peer of the benchmarks. Its flags ask for AVX2, so give it only to libraries that hold nothing of ours.
jolt_dep = dependency('', required: false)
if get_option('jolt') != ''
  jolt_lib = get_option('jolt') / 'lib'
  jolt_dep = declare_dependency(
    compile_args: ['-isystem', get_option('jolt') / 'include', '-DNDEBUG', '-DJPH_SHARED_LIBRARY',
      '-DJPH_CROSS_PLATFORM_DETERMINISTIC', '-DJPH_OBJECT_STREAM', '-DJPH_USE_AVX2', '-DJPH_USE_AVX',
      '-DJPH_USE_SSE4_1', '-DJPH_USE_SSE4_2', '-DJPH_USE_LZCNT', '-DJPH_USE_TZCNT', '-DJPH_USE_F16C',
      '-mavx2', '-mbmi', '-mpopcnt', '-mlzcnt', '-mf16c'],
    link_args: [jolt_lib / 'libJolt.so', '-Wl,-rpath,' + jolt_lib],
    dependencies: dependency('threads'))
endif
