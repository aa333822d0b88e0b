local_sources = files('buildings.c', 'custom_models.c', 'local_map.c', 'map_file.c', 'models.c', 'obstacles.c',
  'records.c', 'queries.c', 'rays.c', 'spelling_' + platform + '.c')
