# Debian has no pkg-config file for it.
hacd_dep = meson.get_compiler('cpp').find_library('HACD-float64')
decompose_dep = declare_dependency(dependencies: [base_dep, hacd_dep],
  link_with: static_library('decompose', 'decompose.cpp', dependencies: [base_dep, bullet_dep, hacd_dep]))

bullet_binding_dep = declare_dependency(
  link_with: static_library('bullet_binding', 'bullet.cpp', 'joint_rows.cpp',
    dependencies: [base_dep, bullet_dep],
    cpp_args: ['-fno-exceptions']),
  dependencies: [base_dep, bullet_dep.partial_dependency(link_args: true, links: true)])
