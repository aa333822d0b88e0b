component_sources = files()
foreach part : ['omp', 'follow', 'queries']
  if fs.exists(part / 'meson.build')
    subdir(part)
    component_sources += get_variable(part + '_sources')
  endif
endforeach
