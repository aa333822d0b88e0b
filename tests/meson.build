# Debian's modules are installed for Debian's Python, which need not be the first on the path.
python = find_program('/usr/bin/python3', 'python3')

# Tests take their arguments and these paths from the environment.
test_env = environment({
  'A3D_SOURCE': meson.project_source_root(),
  'A3D_BUILD': meson.project_build_root(),
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
})
foreach name, target : {'A3DD': 'a3dd', 'A3DCTL': 'a3dctl', 'A3D_COMPONENT': 'component'}
  if is_variable(target)
    test_env.set(name, get_variable(target).full_path())
  endif
endforeach
test_options = {'protocol': 'tap', 'env': test_env, 'timeout': 300}

subdir('support')
areas = ['host', 'map', 'component', 'natives']
if programs
  areas = ['host', 'common', 'protocol', 'map', 'shape', 'sim', 'character', 'query', 'daemon', 'component',
    'natives', 'follow', 'debug', 'demo', 'package', 'pawn']
endif
foreach area : areas
  if fs.exists(area / 'meson.build')
    subdir(area)
  endif
endforeach
