system_needs = [common_dep, libuv_dep, dependency('threads')]
if platform == 'win32'
  system_needs += cc.find_library('winmm')
endif
system_dep = declare_dependency(dependencies: system_needs,
  link_with: static_library('system', 'chore.c', 'log.c', 'pool.c', 'process_' + platform + '.c', dependencies: system_needs))
