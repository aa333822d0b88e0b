town_dep = declare_dependency(link_with: static_library('town', 'town.c', dependencies: map_fixtures_dep),
  dependencies: map_fixtures_dep)

test('query', executable('test_query', 'oracle.c', 'stage.c', 'test_against_oracle.c', 'test_models.c', 'test_scene.c',
    dependencies: [check_dep, query_dep, town_dep]),
  kwargs: test_options, suite: 'query')
