/* What a cell's text means. Files and the caller's own columns are read by the same rules. */
#ifndef AMS_IO_CELL_H
#define AMS_IO_CELL_H

#include "base/table.h"

/* Puts the next cell of `table` from text: empty, a number or a label. */
void ams_cell_put(Arena *scratch, ams_table *table, const char *text, size_t length);

#endif
