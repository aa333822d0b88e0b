plan_needs = [shape_dep, get_variable('sim_dep', [])]
plan_dep = declare_dependency(dependencies: plan_needs,
  link_with: static_library('plan',
    'aim.c', 'course.c', 'due.c', 'forecast.c', 'pace.c', 'plan.c', 'surroundings.c', 'track.c', 'tumbler.c',
    dependencies: plan_needs))
