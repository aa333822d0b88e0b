test('protocol', executable('test_protocol', 'test_codec.c', dependencies: [check_dep, world_dep]),
  kwargs: test_options, suite: 'protocol')
