map_lookup_sources = files('inside.c', 'packed_tree.c', 'ray.c', 'removals.c', 'visit.c', 'water.c', 'world_ray.c')
