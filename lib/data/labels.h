/* Tells a column of labels from a column of numbers with a slip in it. */
#ifndef AMS_DATA_LABELS_H
#define AMS_DATA_LABELS_H

#include "base/table.h"

/* The first of `rows` (NULL: the first `count`) whose label should have been a number, or
 * AMS_NOT_FOUND. In a list of levels, unlike data, a plain word among numbers is meant. */
size_t ams_first_slip(const ams_table *table, size_t column, const size_t *rows, size_t count,
                      bool lists_levels);

/* The error for a label where a number is needed: its place, the likely cause, and `cure`. */
ams_status ams_refuse_label(Job *job, const ams_table *table, size_t row, size_t column,
                            const char *cure);

#endif
