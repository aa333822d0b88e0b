sim_sources = files('broad_phase.c', 'budget.c', 'carrying.c', 'commands.c', 'compound_pairs.c', 'drive.c', 'forces.c', 'integrate.c', 'impact_chain.c',
  'islands.c', 'lookup.c', 'manifold.c', 'movers.c', 'narrow_phase.c',
  'notices.c', 'pairs.c', 'rigid.c', 'secondary_impact.c', 'sim.c', 'solve_groups.c',
  'static_candidates.c', 'static_contacts.c', 'step.c', 'tumble.c', 'waking.c', 'water.c', 'zones.c')
sim_sources += files('contacts.c', 'shares.c', 'riders.c', 'joints.c', 'linkages.c', 'solve_joints.c', 'teleports.c')
sim_needs = [collide_dep, solve_dep, mechanism_dep]
sim_dep = declare_dependency(dependencies: sim_needs,
  link_with: static_library('sim', sim_sources, dependencies: sim_needs))
