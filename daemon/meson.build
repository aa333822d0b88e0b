foreach part : ['engine', 'models', 'query', 'inspect']
  subdir(part)
endforeach

daemon_needs = [engine_dep, query_dep, inspect_dep, libuv_dep, cjson_dep, dependency('threads')]
if platform == 'win32'
  daemon_needs += cc.find_library('winmm')
endif
daemon_lib = static_library('daemon',
  'daemon.c', 'system/log.c', 'system/process_' + platform + '.c',
  'net/connection.c', 'net/dispatch.c', 'net/greeting.c', 'net/listener.c', 'net/local_' + platform + '.c',
  'net/request.c',
  'settings/file.c', 'settings/flags.c', 'settings/keys.c', 'settings/settings.c', 'settings/text_file.c',
  'space/batch.c', 'space/event_queue.c', 'space/frames.c', 'space/inputs.c', 'space/pool.c', 'space/shard.c',
  'space/space.c', 'space/stepper.c', 'space/subscriber.c', 'space/writes.c',
  dependencies: daemon_needs)
daemon_dep = declare_dependency(link_with: daemon_lib, dependencies: daemon_needs)

a3dd = executable('a3dd', 'main.c', dependencies: daemon_dep)
