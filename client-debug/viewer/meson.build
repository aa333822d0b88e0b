three_js = '/usr/share/javascript/three/three.module.js'
if not fs.exists(three_js)
  error('three.js is not at ' + three_js + ': install the package libjs-three')
endif

viewer_page = files(three_js)
foreach name : ['index.html', 'icon.svg', 'style.css', 'api.js', 'bodies.js', 'camera.js', 'dom.js', 'forms.js',
    'inspector.js', 'joints.js', 'lines.js', 'lists.js', 'main.js', 'materials.js', 'picture.js', 'players.js', 'plots.js',
    'selection.js', 'terrain.js', 'timeline.js', 'world.js', 'event_log.js', 'place.js', 'rows.js', 'trail.js',
    'walk_mesh.js']
  viewer_page += files('page' / name)
endforeach

viewer_sources = files('geometry.c', 'live.c', 'playback.c', 'questions.c', 'trail.c', 'update.c', 'view_command.c',
  'viewer.c')
viewer_sources += custom_target('viewer-assets', input: viewer_page, output: 'assets.c',
  command: [find_program('/usr/bin/python3', 'python3', native: true), files('embed.py'), '@OUTPUT@', '@INPUT@'])
