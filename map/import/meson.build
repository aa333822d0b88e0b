map_import_sources = files('cadb.c', 'database.c', 'finish.c', 'game.c', 'img.c', 'inputs.c', 'items.c', 'load.c',
  'models.c', 'nodes.c', 'foreign.c', 'lookalikes.c', 'rows.c', 'script.c', 'state.c', 'tables.c', 'vehicles.c',
  'world_db.c')
