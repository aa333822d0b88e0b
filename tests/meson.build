# Debian's modules are installed for Debian's Python, which need not be the first on the path.
python = find_program('/usr/bin/python3', 'python3')

# Tests take these paths from the environment.
test_env = environment({
  'A3D_SOURCE': meson.project_source_root(),
  'A3D_BUILD': meson.project_build_root(),
  'A3D_COMPONENT': component.full_path(),
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
})
if programs
  test_env.set('A3DD', a3dd.full_path())
  test_env.set('A3DCTL', a3dctl.full_path())
endif
test_options = {'protocol': 'tap', 'env': test_env, 'timeout': 300}

subdir('support')
areas = ['host', 'map', 'component', 'natives']
if programs
  areas = ['host', 'common', 'protocol', 'map', 'world', 'shape', 'sim', 'character', 'query', 'daemon', 'component',
    'natives', 'nav', 'route', 'shots', 'compound', 'follow', 'debug', 'released', 'demo', 'package', 'pawn']
endif
foreach area : areas
  subdir(area)
endforeach
