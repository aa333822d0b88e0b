plan_sources = files('aim.c', 'course.c', 'due.c', 'forecast.c', 'pace.c', 'plan.c', 'surroundings.c', 'track.c',
  'tumbler.c')
plan_needs = [sim_dep]
plan_dep = declare_dependency(dependencies: plan_needs,
  link_with: static_library('plan', plan_sources, dependencies: plan_needs))
