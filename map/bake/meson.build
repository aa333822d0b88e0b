map_bake_sources = files('bake.c', 'builder.c', 'files.c', 'files_' + platform + '.c')
