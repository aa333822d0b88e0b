follow_sources = files('budget.c', 'carried.c', 'follow.c', 'followers.c', 'gait.c',
  'linear_move.c', 'link_health.c', 'objects.c', 'peds.c',
  'player_objects.c', 'players.c', 'queue.c', 'repairs.c', 'reports.c', 'sending.c', 'showing.c', 'streamer.c',
  'viewers.c')
