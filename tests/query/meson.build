test('query', executable('test_query', 'oracle.c', 'stage.c', 'town.c', 'test_against_oracle.c', 'test_flight.c', 'test_models.c', 'test_state.c',
    dependencies: [check_dep, query_dep, map_fixtures_dep]),
  kwargs: test_options, suite: 'query')
