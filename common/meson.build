common_lib = static_library('common',
  'array.c', 'box_tree.c', 'buffer.c', 'command_line.c', 'error.c', 'rotation.c', 'table.c', 'text.c',
  'system_' + platform + '.c',
  dependencies: base_dep)
common_dep = declare_dependency(link_with: common_lib, dependencies: base_dep)
