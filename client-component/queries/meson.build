queries_sources = files('buildings.c', 'custom_models.c', 'geometry_natives.c', 'local_map.c', 'map_file.c',
  'map_natives.c', 'model_natives.c', 'models.c', 'obstacles.c', 'overlap_natives.c', 'packed_tree.c', 'queries.c',
  'ray_natives.c', 'rays.c', 'screen_natives.c', 'search.c', 'search_natives.c', 'spelling_' + platform + '.c')
