#include "data/cells.h"

#include "data/labels.h"

#include <math.h>

enum { MOST_LISTED_LEVELS = 10, MOST_DECIMALS = 9 };

ams_status ams_require_numbers(Job *job, const ams_table *table, size_t column, const char *cure) {
    for (size_t row = 0; row < table->rows; row++) {
        if (isnan(ams_table_number(table, row, column)) && ams_table_text(table, row, column)) {
            return ams_refuse_label(job, table, row, column, cure);
        }
    }
    return AMS_OK;
}

ams_status ams_factor_from_labels(Job *job, const ams_table *table, size_t column,
                                  const size_t *rows, size_t count, Factor *factor) {
    const char *name = table->columns[column].name;
    Factor found = {.labels = AMS_NEW(&job->scratch, AMS_MOST_LABELS, const char *)};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < count; i++) {
        const char *label = ams_table_label(&job->scratch, table, rows ? rows[i] : i, column);
        if (!*label || ams_factor_find_label(&found, label) != AMS_NOT_FOUND) {
            continue;
        }
        if (found.label_count == AMS_MOST_LABELS) {
            return AMS_FAIL(job, AMS_ERROR_DATA,
                            "%s: column '%s' has over %d different labels; leave it out, or merge "
                            "some",
                            ams_table_source(table), name, AMS_MOST_LABELS);
        }
        found.labels[found.label_count++] = label;
    }
    *factor = ams_factor_category(&job->scratch, name, found.labels, found.label_count);
    return ams_arena_status(&job->scratch);
}

/* The last decimal place that the values use, or 0 if they use too many. Searching in such steps
 * keeps a count of layers whole, and a recommendation as short as the data. */
static double resolution_of(const double *values, size_t count) {
    double span = values[count - 1] - values[0];
    for (int decimals = 0; decimals <= MOST_DECIMALS && span * pow(10, decimals) < 1e9;
         decimals++) {
        double scale = pow(10, decimals);
        size_t whole = 0;
        while (whole < count && round(values[whole] * scale) / scale == values[whole]) {
            whole++;
        }
        if (whole == count) {
            return 1 / scale;
        }
    }
    return 0;
}

ams_status ams_factor_from_data(Job *job, const ams_table *table, size_t column, const size_t *rows,
                                size_t count, Factor *factor) {
    double *values = AMS_NEW(&job->scratch, count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        values[numbers] = ams_table_number(table, rows ? rows[i] : i, column);
        numbers += !isnan(values[numbers]);
    }
    size_t slip = ams_first_slip(table, column, rows, count, false);
    if (slip != AMS_NOT_FOUND) {
        return ams_refuse_label(job, table, slip, column,
                                "correct it or, if this column holds labels, name the column in "
                                "option 'categorical'");
    }
    if (numbers < count) {
        return ams_factor_from_labels(job, table, column, rows, count, factor);
    }
    const char *name = table->columns[column].name;
    size_t distinct = ams_distinct_numbers(values, count);
    *factor = distinct <= MOST_LISTED_LEVELS
                  ? ams_factor_listed(name, values, distinct)
                  : ams_factor_range(name, values[0], values[distinct - 1],
                                     resolution_of(values, distinct));
    return AMS_OK;
}

ams_status ams_factor_read(Job *job, const Factor *factor, const ams_table *table, size_t row,
                           size_t column, double *value) {
    Arena *arena = &job->scratch;
    if (ams_table_is_empty_cell(table, row, column)) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "%s is empty; every factor needs a value",
                        ams_table_place(arena, table, row, column));
    }
    if (factor->type != FACTOR_CATEGORY) {
        *value = ams_table_number(table, row, column) + 0.0; /* -0 is the same setting as 0 */
        return isnan(*value) ? ams_refuse_label(job, table, row, column, "correct it") : AMS_OK;
    }
    const char *label = ams_table_label(arena, table, row, column);
    size_t index = ams_factor_find_label(factor, label);
    if (index == AMS_NOT_FOUND) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "%s: unknown level '%s' (the levels are %s)%s",
                        ams_table_place(arena, table, row, column), label,
                        ams_join(arena, factor->labels, factor->label_count),
                        ams_suggest(arena, label, factor->labels, factor->label_count));
    }
    *value = (double)index;
    return AMS_OK;
}

ams_status ams_settings_read(Job *job, const Space *space, const ams_table *table,
                             double **settings) {
    NameList columns;
    *settings = AMS_NEW(&job->scratch, table->rows * space->count, double);
    AMS_TRY(ams_column_list(job, table, &columns));
    for (size_t j = 0; j < space->count; j++) {
        const Factor *factor = &space->factors[j];
        size_t column = 0;
        AMS_TRY(ams_name_find(job, &columns, factor->name, &column));
        for (size_t row = 0; row < table->rows; row++) {
            double *value = &(*settings)[row * space->count + j];
            AMS_TRY(ams_factor_read(job, factor, table, row, column, value));
        }
    }
    return AMS_OK;
}
