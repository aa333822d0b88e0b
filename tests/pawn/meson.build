# Alone, because it builds and installs the release, and because its servers run in real time.
test('pawn', python, args: files('run.py'), protocol: 'tap', env: test_env, timeout: 1800, is_parallel: false,
  suite: 'pawn')
