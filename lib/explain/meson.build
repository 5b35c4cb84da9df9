library_sources += files(
  'explainer.c',
  'grid.c',
  'shap_exact.c',
  'shap_sampled.c',
)
