route_dep = declare_dependency(dependencies: world_dep,
  link_with: static_library('route', 'contraction.c', 'hierarchy.c', 'itinerary.c', 'main_part.c', 'path_network.c',
    'router.c', 'rules.c', 'segment_tree.c', dependencies: world_dep))
