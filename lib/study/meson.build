library_sources += files(
  'describe.c',
)
