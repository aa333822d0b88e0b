follow_sources = files(
  'budget.c', 'follow.c', 'followers.c', 'journey.c', 'natives.c', 'objects.c', 'peds.c', 'queue.c', 'reports.c',
  'sending.c', 'streamer.c')
