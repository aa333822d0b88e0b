map_sources = files('checksum.c', 'map.c', 'mapping_' + platform + '.c', 'model.c', 'paths.c',
  'tree_build.c', 'validate.c')
# The component uses only this folder, lookup/ and col/, none of which aborts.
foreach part : ['lookup', 'col', 'bake', 'pawn', 'import']
  subdir(part)
endforeach

map_dep = declare_dependency(dependencies: common_dep,
  link_with: static_library('map', map_sources, map_lookup_sources, map_col_sources, map_bake_sources,
    map_pawn_sources, map_import_sources, dependencies: common_dep))
