# Those that use wine share its prefix, and so run alone.
test('layouts', python, args: files('test_layouts.py'), kwargs: test_options, is_parallel: false, suite: 'package')
test('release', python, args: files('test_release.py'), kwargs: test_options, is_parallel: false, suite: 'package')
test('packaging', python, args: files('test_packaging.py'), kwargs: test_options, depends: [a3dd, a3dctl],
  suite: 'package')
test('manual', python, args: files('test_manual.py'), kwargs: test_options, suite: 'package')
