/* Results: named tables and warnings. A public action that returns one reads
 *
 *     ams_result *made = ams_result_create();
 *     ams_status status = made ? act(&job, ..., made) : AMS_ERROR_MEMORY;
 *     return ams_result_deliver(&job, status, made, result);
 *
 * and act() fills tables without checking each step: delivery finds any failure. */
#ifndef AMS_BASE_RESULT_H
#define AMS_BASE_RESULT_H

#include "base/table.h"

/* How a table appears in the text form of a whole result. */
typedef enum {
    SHOW_ON_REQUEST, /* only its name is listed */
    SHOW_TABLE,
    SHOW_PARAGRAPHS /* a heading in its first column, prose in its second */
} Showing;

typedef struct {
    const char *name;
    const char *title;
    Showing showing;
    size_t detail_columns; /* at its end, which text shows only when asked for this table */
    ams_table *table;
} ResultTable;

struct ams_result {
    Arena arena;
    ResultTable *tables;
    size_t count;
    Warnings warnings;
};

ams_result *ams_result_create(void);

/* Adds an empty table, which the result owns. `title` tells a reader what it holds. */
ams_table *ams_result_add(ams_result *result, const char *name, Showing showing, const char *title);

/* The table with this name, to add rows to. The first call adds it, to be shown on request, with
 * the space-separated columns. */
ams_table *ams_result_continue(ams_result *result, const char *name, const char *title,
                               const char *columns);

/* The entry of the table with this name, or NULL. */
ResultTable *ams_result_entry(const ams_result *result, const char *name);

/* Marks the last columns of a table as details. */
void ams_result_mark_details(ams_result *result, const char *name, size_t columns);

/* Moves a table to the front, which makes it the main one. */
void ams_result_promote(ams_result *result, const char *name);

ams_status ams_result_status(const ams_result *result);

/* Ends a public call that made `result`: hands it to the caller, or frees it after a failure. */
ams_status ams_result_deliver(Job *job, ams_status status, ams_result *result, ams_result **output);

#endif
