library_sources += files(
  'explainer.c',
  'gate.c',
  'grid.c',
  'shap_exact.c',
  'shap_sampled.c',
)
