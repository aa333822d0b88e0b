map_col_sources = files('col.c', 'dff.c', 'reader.c')
