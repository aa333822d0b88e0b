collide_sources = files('clip.c', 'collide.c', 'convex.c', 'cylinders.c', 'distance.c', 'hull.c', 'separation.c', 'shape.c',
  'support_face.c')
collide_needs = [world_dep, bullet_binding_dep]
collide_dep = declare_dependency(dependencies: collide_needs,
  link_with: static_library('collide', collide_sources, dependencies: collide_needs))
