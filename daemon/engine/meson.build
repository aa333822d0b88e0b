foreach part : ['bullet', 'collide', 'solve', 'joint', 'step', 'character', 'plan', 'stream']
  subdir(part)
endforeach

engine_sources = files('engine.c')
engine_needs = [character_dep, stream_dep]
engine_dep = declare_dependency(dependencies: engine_needs,
  link_with: static_library('engine', engine_sources, dependencies: engine_needs))
