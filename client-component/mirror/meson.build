pace_source = files('pace.c')
mirror_sources = pace_source + files('entities.c', 'events.c', 'frames.c', 'ignoring.c', 'mirror.c', 'outbox.c', 'pose_cache.c', 'shards.c',
  'supports.c', 'travels.c', 'writes.c', 'zones.c')
