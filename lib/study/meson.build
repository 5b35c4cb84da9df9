library_sources += files(
  'describe.c',
  'study.c',
  'summary.c',
)
