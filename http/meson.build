# Debian's http-parser has no pkg-config file; a build from source may supply one.
http_parser_dep = dependency('http-parser', required: false, include_type: 'system')
if not http_parser_dep.found()
  http_parser_dep = cc.find_library('http_parser', has_headers: 'http_parser.h')
endif

http_needs = [protocol_dep, libuv_dep, http_parser_dep]
http_dep = declare_dependency(dependencies: http_needs,
  link_with: static_library('http', 'server.c', dependencies: http_needs))
