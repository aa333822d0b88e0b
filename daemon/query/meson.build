query_needs = [shape_dep, map_dep, protocol_dep, cjson_dep]
query_lib = static_library('query',
  'answer.c', 'buildings.c', 'catalogue.c', 'describe.c', 'model_settings.c', 'overlap.c', 'ray.c', 'scene.c',
  'substance.c', 'sweep.c',
  dependencies: query_needs)
query_dep = declare_dependency(link_with: query_lib, dependencies: query_needs)
