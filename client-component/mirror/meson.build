pace_source = files('pace.c')
mirror_sources = pace_source + files('carrying.c', 'entities.c', 'events.c', 'frames.c', 'goals.c', 'ignoring.c', 'joints.c',
  'mirror.c', 'outbox.c', 'pose_cache.c', 'seats.c',
  'shards.c',
  'supports.c', 'travels.c', 'writes.c', 'zones.c')
