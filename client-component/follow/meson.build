follow_sources = files('budget.c', 'follow.c', 'followers.c', 'linear_move.c', 'objects.c', 'peds.c', 'queue.c',
  'reports.c', 'sending.c', 'streamer.c')
