library_sources += files(
  'optimize.c',
  'ranking.c',
  'region.c',
  'search.c',
)
