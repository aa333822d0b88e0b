net_needs = [settings_dep]
net_dep = declare_dependency(dependencies: net_needs,
  link_with: static_library('net', 'connection.c', 'listener.c', 'local_' + platform + '.c', 'request.c',
    dependencies: net_needs))
