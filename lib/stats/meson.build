library_sources += files(
  'distributions.c',
  'metrics.c',
  'moments.c',
  'relation.c',
)
