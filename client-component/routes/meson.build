routes_sources = files('display.c', 'progress.c', 'routes.c', 'squares.c')
