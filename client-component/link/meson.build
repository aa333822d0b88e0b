link_sources = files('link.c', 'lookup.c', 'private_daemon.c', 'process_' + platform + '.c',
  'session.c', 'thread_' + platform + '.c', 'wire.c')
