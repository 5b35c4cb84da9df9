library_sources += files(
  'archive.c',
  'base64.c',
  'cell.c',
  'columns.c',
  'csv_write.c',
  'display.c',
  'file.c',
  'format.c',
  'json.c',
  'read.c',
)
