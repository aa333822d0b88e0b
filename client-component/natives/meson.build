# The tests of follow/ take these by themselves.
following_natives = files('following.c')
route_display_natives = files('route_display.c')
natives_sources = following_natives + route_display_natives + files('buildings.c', 'filters.c', 'movement.c', 'shots.c',
  'carrying.c', 'discs.c', 'compounds.c', 'geometry.c', 'joints.c',
  'listing.c', 'goals.c', 'map.c', 'models.c', 'objects.c',
  'overlaps.c', 'properties.c', 'rays.c', 'routes.c', 'screen.c', 'search.c', 'solids.c', 'status.c', 'walk_mesh.c', 'travels.c')
