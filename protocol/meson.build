# Only msgpack-c's headers are used; see token_list.c.
cc.has_header('msgpack/unpack_template.h', required: true)

protocol_sources = files('address.c', 'client.c', 'decode.c', 'encode.c', 'reader.c', 'rows.c', 'schema.c',
  'socket_' + platform + '.c', 'token_list.c')
protocol_needs = [common_dep]
if platform == 'win32'
  protocol_needs += cc.find_library('ws2_32')
endif
protocol_dep = declare_dependency(link_with: static_library('protocol', protocol_sources, dependencies: protocol_needs),
  dependencies: protocol_needs)
