library_sources += files(
  'cells.c',
  'dataset.c',
  'dataset_summary.c',
  'dependence.c',
  'dependence_search.c',
  'goals.c',
  'names.c',
  'samples.c',
  'space.c',
  'space_sheet.c',
  'splits.c',
)
