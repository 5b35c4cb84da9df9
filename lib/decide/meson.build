library_sources += files(
  'domain.c',
  'optimize.c',
  'ranking.c',
  'search.c',
)
