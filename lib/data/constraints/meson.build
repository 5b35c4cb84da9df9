library_sources += files(
  'evaluate.c',
  'parse.c',
  'scanner.c',
)
