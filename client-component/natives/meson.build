# The tests of follow/ take this one by itself.
following_natives = files('following.c')
natives_sources = following_natives + files('buildings.c', 'filters.c', 'movement.c', 'shots.c',
  'carrying.c', 'discs.c', 'compounds.c', 'geometry.c', 'joints.c',
  'listing.c', 'goals.c', 'map.c', 'models.c', 'objects.c',
  'overlaps.c', 'properties.c', 'rays.c', 'routes.c', 'screen.c', 'search.c', 'solids.c', 'status.c', 'walk_mesh.c', 'travels.c')
