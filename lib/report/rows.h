/* Some rows of a result's table, read by column name. A missing table has no rows, and a missing
 * column is empty, so a chart needs no checks. When the arena fails, there are no rows. */
#ifndef AMS_REPORT_ROWS_H
#define AMS_REPORT_ROWS_H

#include "base/result.h"
#include "stats/moments.h"

typedef struct {
    Arena *arena;
    const ams_table *table;
    size_t *indices; /* NULL for the table's first rows */
    size_t count;
    const char *key; /* the value that they share, after a split */
} Rows;

typedef struct {
    Rows *items;
    size_t count;
} RowGroups;

Rows ams_rows_of(Arena *arena, const ams_result *result, const char *table);

/* The rows with this text in the column. */
Rows ams_rows_where(Rows rows, const char *column, const char *text);

/* A group for each value of the column, in order of appearance. */
RowGroups ams_rows_split(Rows rows, const char *column);

/* The rows that have the first one's value in the column. */
Rows ams_rows_like_first(Rows rows, const char *column);

/* Up to `most` rows, from the largest value of the column down. */
Rows ams_rows_largest(Rows rows, const char *column, size_t most);

/* Past the last row, these give NaN and "". */
double ams_rows_number(Rows rows, size_t i, const char *column);
const char *ams_rows_label(Rows rows, size_t i, const char *column);

Moments ams_rows_moments(Rows rows, const char *column);

/* Whether the column has a number in any of the rows. */
bool ams_rows_have(Rows rows, const char *column);

#endif
