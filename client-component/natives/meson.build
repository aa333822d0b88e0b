natives_sources = files('characters.c', 'geometry.c', 'map.c', 'models.c', 'objects.c', 'overlaps.c',
  'properties.c', 'rays.c', 'screen.c', 'search.c', 'searches.c', 'status.c')
