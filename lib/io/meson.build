library_sources += files(
  'archive.c',
  'base64.c',
  'body.c',
  'c_source.c',
  'cell.c',
  'columns.c',
  'csv_write.c',
  'delimited.c',
  'display.c',
  'file.c',
  'format.c',
  'grid.c',
  'header.c',
  'json.c',
  'load.c',
  'numeral.c',
  'read.c',
  'split_numbers.c',
  'totals.c',
  'units.c',
)

libzip = dependency('libzip', required: get_option('xlsx'))
expat = dependency('expat', required: get_option('xlsx'))
if libzip.found() and expat.found()
  library_deps += [libzip, expat]
  library_sources += files('xlsx/package.c', 'xlsx/sheet.c', 'xlsx/values.c', 'xlsx/workbook.c')
else
  library_sources += files('xlsx/disabled.c')
endif
