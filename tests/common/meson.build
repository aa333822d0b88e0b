test('common', executable('test_common', 'test_bench_rows.c', 'test_box_tree.c', 'test_command_line.c',
  'test_rotation.c', 'test_table.c', 'test_text.c', dependencies: check_dep),
  kwargs: test_options, suite: 'common')
