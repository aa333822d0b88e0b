# Each uses only those before it.
foreach part : ['system', 'settings', 'engine', 'models', 'nav', 'route', 'net', 'space', 'query', 'inspect']
  subdir(part)
endforeach

daemon_dep = declare_dependency(dependencies: inspect_dep,
  link_with: static_library('daemon', 'daemon.c', 'dispatch.c', 'greeting.c', 'reload.c', dependencies: inspect_dep))

a3dd = executable('a3dd', 'main.c', dependencies: daemon_dep)
