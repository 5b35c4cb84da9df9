library_sources += files(
  'gradient.c',
  'quasi_newton.c',
)
