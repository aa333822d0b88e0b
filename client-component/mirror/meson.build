mirror_sources = files('entities.c', 'events.c', 'frames.c', 'mirror.c', 'outbox.c', 'shards.c', 'shelf.c',
  'zones.c')
