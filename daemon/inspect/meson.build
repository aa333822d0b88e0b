# Debian's http-parser has no pkg-config file; a build from source may supply one.
http_parser_dep = dependency('http-parser', required: false, include_type: 'system')
if not http_parser_dep.found()
  http_parser_dep = cc.find_library('http_parser', has_headers: 'http_parser.h')
endif

# What a3dctl uses too.
inspect_shared_needs = [recording_dep, libuv_dep, http_parser_dep]
inspect_shared_dep = declare_dependency(dependencies: inspect_shared_needs,
  link_with: static_library('inspect-shared', 'buffer.c', 'explain.c', 'http.c',
    dependencies: inspect_shared_needs))

inspect_needs = [inspect_shared_dep, engine_dep, query_dep]
inspect_dep = declare_dependency(dependencies: inspect_needs,
  link_with: static_library('inspect', 'admin.c', 'bodies.c', 'inspect.c', 'journal.c', 'metrics.c', 'ray.c',
    'recorder.c', 'snapshot.c', 'status.c', 'watch.c', dependencies: inspect_needs))
