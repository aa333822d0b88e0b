inspect_needs = [http_dep, recording_dep, query_dep]
inspect_dep = declare_dependency(dependencies: inspect_needs,
  link_with: static_library('inspect', 'admin.c', 'bodies.c', 'inspect.c', 'joints.c', 'journal.c', 'metrics.c', 'ray.c',
    'recorder.c', 'snapshot.c', 'status.c', 'viewers.c', 'watch.c', dependencies: inspect_needs))
