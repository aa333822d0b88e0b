bullet_binding_dep = declare_dependency(
  link_with: static_library('bullet_binding', 'bullet.cpp', 'joint_rows.cpp',
    dependencies: [base_dep, bullet_dep],
    cpp_args: ['-fno-exceptions']),
  dependencies: [base_dep, bullet_dep.partial_dependency(link_args: true, links: true)])
