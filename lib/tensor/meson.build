library_sources += files(
  'blas.c',
  'linalg.c',
)
