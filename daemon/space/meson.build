space_sources = files('assets.c', 'renewal.c', 'batch.c', 'dirty_set.c', 'engine_queue.c', 'event_queue.c', 'frames.c', 'history.c', 'pose_log.c', 'trail.c',
  'job.c', 'joints.c', 'lifecycle.c',
  'nav_notes.c', 'navigation.c', 'observers.c', 'shard.c', 'space.c', 'state.c', 'stepper.c', 'subscriber.c', 'viewers.c', 'writes.c')
space_needs = [net_dep, engine_dep, models_dep, nav_dep, route_dep]
space_dep = declare_dependency(dependencies: space_needs,
  link_with: static_library('space', space_sources, dependencies: space_needs))
