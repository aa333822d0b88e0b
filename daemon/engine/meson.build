engine_needs = [character_dep, plan_dep, sim_dep]
engine_dep = declare_dependency(dependencies: engine_needs,
  link_with: static_library('engine', 'engine.c', dependencies: engine_needs))
