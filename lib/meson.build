private_include = include_directories('.')
private_blas = get_option('private_blas')

library_sources = []
library_parts = []
library_args = ['-DAMS_VERSION="@0@"'.format(meson.project_version()), '-fno-math-errno']
library_deps = [
  dependency('lapacke', static: private_blas),
  dependency('openblas', static: private_blas),
  dependency('nlopt'),
  dependency('jansson'),
  dependency('threads'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('m'),
]

# A folder includes only the folders above it.
subdir('base')
subdir('tensor')
subdir('optim')
subdir('stats')
subdir('io')
subdir('data')
subdir('data/constraints')
subdir('design')
subdir('tensile')
subdir('taguchi')
subdir('models')
subdir('validate')
subdir('explain')
subdir('decide')
subdir('decide/suggest')
subdir('report')
subdir('study')

version_script = meson.current_source_dir() / 'amsurrogate.map'
libamsurrogate = library(
  'amsurrogate',
  library_sources,
  c_args: library_args,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  include_directories: [public_include, private_include],
  install: true,
  link_args: ['-Wl,--version-script,' + version_script, '-Wl,--exclude-libs,ALL'],
  link_depends: version_script,
  link_whole: library_parts,
  soversion: 0,
  version: meson.project_version(),
)

amsurrogate_dep = declare_dependency(include_directories: public_include, link_with: libamsurrogate)
meson.override_dependency('amsurrogate', amsurrogate_dep)

import('pkgconfig').generate(
  libamsurrogate,
  description: 'Surrogate models and recommended settings from 3D-printing experiments',
)
