library_sources += files(
  'anova.c',
  'basis.c',
  'crosstab.c',
  'distributions.c',
  'least_squares.c',
  'metrics.c',
  'moments.c',
  'relation.c',
)
