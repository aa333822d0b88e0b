foreach part : ['shape', 'bullet', 'sim', 'plan', 'character', 'engine', 'query', 'inspect']
  if fs.exists(part / 'meson.build')
    subdir(part)
  endif
endforeach
