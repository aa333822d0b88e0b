plan_sources = files('current_move.c', 'fit.c', 'forecast.c', 'local_geometry.c', 'plan.c', 'proxy_body.c',
  'rate_limit.c', 'replan_queue.c', 'swing.c', 'track.c', 'travel_plan.c')
plan_needs = [sim_dep]
plan_dep = declare_dependency(dependencies: plan_needs,
  link_with: static_library('plan', plan_sources, dependencies: plan_needs))
