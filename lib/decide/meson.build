library_sources += files(
  'advice.c',
  'domain.c',
  'optimize.c',
  'ranking.c',
  'search.c',
)
