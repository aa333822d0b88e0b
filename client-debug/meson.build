subdir('viewer')

a3dctl = executable('a3dctl',
  'admin_commands.c', 'arguments.c', 'body_commands.c', 'columns.c', 'events_command.c', 'json.c', 'main.c',
  'map_build.c', 'map_command.c', 'map_info.c', 'maps.c', 'mirror.c', 'record_command.c',
  'replay_command.c', 'session.c', 'status_commands.c', viewer_sources,
  dependencies: [http_dep, recording_dep, engine_dep, query_dep, cjson_dep])
