project('a3d', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release', 'b_ndebug=if-release'])

fs = import('fs')
cc = meson.get_compiler('c')
programs = get_option('programs')
platform = host_machine.system() == 'windows' ? 'win32' : 'posix'

# No fused or extended arithmetic: the component and the daemon must get the same bits from map/.
shared_args = ['-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-DA3D_VERSION="@0@"'.format(meson.project_version()),
  '-ffp-contract=off', '-fno-math-errno', '-fvisibility=hidden', '-ffunction-sections', '-fdata-sections',
  '-Wno-missing-field-initializers']
if host_machine.cpu_family() == 'x86'
  shared_args += ['-msse2', '-mfpmath=sse', '-mstackrealign']
endif
if get_option('fuzz')
  shared_args += '-fsanitize=fuzzer-no-link'
endif
add_project_arguments(shared_args, '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', language: 'c')
if programs
  add_languages('cpp', native: false)
  add_project_arguments(shared_args, language: 'cpp')
endif

base_dep = declare_dependency(include_directories: '.', dependencies: cc.find_library('m', required: false))
if programs
  bullet_dep = dependency('bullet-float64', include_type: 'system')
  cjson_dep = dependency('libcjson', include_type: 'system')
  # Debian's build has no pkg-config file.
  recast_deps = []
  has_recast = true
  foreach name : ['DetourCrowd', 'Detour', 'Recast']
    recast_deps += meson.get_compiler('cpp').find_library(name, required: get_option('recast'),
      has_headers: 'recastnavigation/Recast.h')
    has_recast = has_recast and recast_deps[-1].found()
  endforeach
  libuv_dep = dependency('libuv', include_type: 'system')
endif

subdir('common')
subdir('map')
subdir('protocol')
subdir('world')
subdir('client-component')
if programs
  subdir('http')
  subdir('recording')
  subdir('daemon')
  subdir('client-debug')
endif
if get_option('tests')
  subdir('tests')
endif
