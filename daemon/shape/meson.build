shape_needs = [map_dep, protocol_dep]
shape_dep = declare_dependency(dependencies: shape_needs,
  link_with: static_library('shape', 'convex.c', 'distance.c', 'hull.c', 'shape.c', dependencies: shape_needs))
