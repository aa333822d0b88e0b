subdir('viewer')

a3dctl = executable('a3dctl',
  'arguments.c', 'columns.c', 'joints.c', 'json.c', 'main.c', 'maps.c', 'mirror.c', 'session.c',
  'commands/admin.c', 'commands/body.c', 'commands/events.c', 'commands/joints.c',
  'commands/players.c', 'commands/record.c',
  'commands/reload.c', 'commands/replay.c', 'commands/status.c', 'map/build.c', 'map/command.c', 'map/info.c', 'map/output.c',
  viewer_sources,
  dependencies: [http_dep, recording_dep, engine_dep, models_dep])
