omp_sources = files('attachments.c', 'capi.c', 'core.c', 'entities.c', 'entry.c', 'gang_zones.c', 'natives.c',
  'objects.c', 'peds.c',
  'player_objects.c',
  'players.c', 'scripts.c', 'symbols_' + platform + '.c')
omp_deps = platform == 'posix' ? [cc.find_library('dl')] : []
