mirror_sources = files('entities.c', 'events.c', 'frames.c', 'mirror.c', 'outbox.c', 'pose_cache.c', 'shards.c',
  'supports.c', 'writes.c', 'zones.c')
