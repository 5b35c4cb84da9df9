#include "io/cell.h"

#include <math.h>

void ams_cell_put(Arena *scratch, ams_table *table, const char *text, size_t length) {
    Arena mark = *scratch;
    const char *trimmed = ams_copy_trimmed(scratch, text, length);
    double number = NAN;
    ams_number_parse(trimmed, &number);
    ams_table_put_cell(table, number, trimmed);
    ams_arena_rewind(scratch, mark);
}
