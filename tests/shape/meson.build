test('shape', executable('test_shape', 'test_convex.c', 'test_hull.c', dependencies: [check_dep, collide_dep]),
  kwargs: test_options, suite: 'shape')
