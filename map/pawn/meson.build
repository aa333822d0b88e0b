map_pawn_sources = files('lexer.c', 'outline.c', 'preprocessor.c', 'symbols.c', 'values.c', 'walk.c')
