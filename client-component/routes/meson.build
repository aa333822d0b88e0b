routes_sources = files('progress.c', 'routes.c')
