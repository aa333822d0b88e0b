map_fixtures_dep = declare_dependency(
  link_with: static_library('map_fixtures', 'fixtures.c', 'synthetic.c', dependencies: map_dep),
  dependencies: map_dep)

map_tests = files('brute.c', 'scenes.c', 'writer.c', 'test_baked.c', 'test_load.c', 'test_models.c', 'test_rays.c',
  'test_removals.c', 'test_sealed.c', 'test_visits.c', 'test_water.c')
if programs
  map_tests += files('importing.c', 'test_game.c', 'test_real_files.c', 'test_scripts.c', 'fuzz_targets.c',
    'test_fuzz.c', 'test_paths.c', 'test_script_names.c')
endif
test('map', executable('test_map', map_tests, dependencies: [check_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'map')
if not programs
  subdir_done()
endif
test('map_command', python, args: files('test_command.py'), depends: a3dctl, kwargs: test_options, suite: 'map')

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

bullet_floats_dep = dependency('bullet', include_type: 'system')
benchmark('rays', executable('bench_rays', 'bench_rays.c', 'bullet_rays.cpp',
    c_args: jolt_dep.found() ? ['-DHAS_JOLT'] : [],
    dependencies: [jolt_rays_dep, map_fixtures_dep, bullet_floats_dep, bench_dep]),
  env: test_env)
benchmark('map', executable('bench_map', 'bench_map.c', dependencies: [map_fixtures_dep, bench_dep, host_dep]),
  depends: [a3dd, component], env: test_env, timeout: 300)

if get_option('fuzz')
  fuzz_targets = static_library('map_fuzz_targets', 'fuzz_targets.c', dependencies: map_dep)
  foreach name : ['baked', 'cadb', 'world_db', 'col', 'dff', 'img', 'ide', 'ipl', 'binary_ipl', 'water', 'surfinfo',
      'object_dat', 'file_list', 'script', 'nodes']
    executable('fuzz_' + name, 'fuzz_main.c', c_args: '-DFUZZ_TARGET="@0@"'.format(name),
      link_args: '-fsanitize=fuzzer', link_with: fuzz_targets, dependencies: map_dep)
  endforeach
endif
