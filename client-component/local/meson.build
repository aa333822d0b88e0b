local_sources = files('compounds.c', 'creation.c', 'custom_models.c', 'discs.c',
  'local_map.c', 'models.c', 'rays.c', 'records.c', 'solids.c',
  'object_shots.c', 'rewind.c', 'spelling_' + platform + '.c')
