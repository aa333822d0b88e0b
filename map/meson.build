# The first list is all that the component may use: it never aborts, and needs only an old libc.
map_sources = files('checksum.c', 'col.c', 'dff.c', 'guard_' + platform + '.c', 'inside.c', 'map.c',
  'mapping_' + platform + '.c', 'model.c', 'ray.c', 'reader.c', 'removals.c', 'tree_build.c', 'validate.c', 'visit.c',
  'water.c', 'world_ray.c')
map_sources += files('bake.c', 'builder.c', 'cadb.c', 'files.c', 'files_' + platform + '.c', 'load.c', 'world_db.c')
if programs
  map_sources += files('import/database.c', 'import/finish.c', 'import/game.c', 'import/img.c', 'import/inputs.c',
    'import/items.c', 'import/models.c', 'import/pawn_lexer.c', 'import/rows.c', 'import/script.c', 'import/state.c',
    'import/tables.c')
endif

map_dep = declare_dependency(link_with: static_library('map', map_sources, dependencies: common_dep),
  dependencies: common_dep)
