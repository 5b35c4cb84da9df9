#include "models/tuning/trials.h"

#include <math.h>

void ams_trials_archive(Archive archive, Trials *trials) {
    size_t value_count = trials->count * trials->name_count;
    ams_archive_texts(archive, "options", &trials->names, &trials->name_count);
    ams_archive_texts(archive, "values", &trials->values, &value_count);
    ams_archive_size(archive, "count", &trials->count, value_count);
    ams_archive_size(archive, "best", &trials->best, value_count);
    ams_archive_gappy(archive, "scores", &trials->scores, trials->count);
    ams_archive_require(
        archive, value_count == trials->count * trials->name_count && trials->best < trials->count,
        "best");
}

static void put_values(const Trials *trials, size_t trial, size_t columns, ams_table *table) {
    for (size_t k = 0; k < columns; k++) {
        const char *text =
            k < trials->name_count ? trials->values[trial * trials->name_count + k] : "";
        double number = NAN;
        ams_number_parse(text, &number);
        ams_table_put_cell(table, number, text);
    }
}

/* Every part of a model searches the same options, so the first names the columns for all. */
static ams_table *table_for(const Trials *trials, const char *name, const char *title,
                            const char *columns, ams_result *result) {
    bool is_new = !ams_result_entry(result, name);
    ams_table *table = ams_result_continue(result, name, title, columns);
    for (size_t k = 0; is_new && k < trials->name_count; k++) {
        ams_table_add_column(table, "%s", trials->names[k]);
    }
    return table;
}

void ams_trials_describe(const Trials *trials, const char *target, ams_result *result) {
    ams_table *tuned = table_for(
        trials, "tuned",
        "the best trial; its score is flattered by being chosen, unlike those of 'compare'",
        "target score", result);
    ams_table *all = table_for(trials, "trials", "each trial's error on inner folds",
                               "target trial score", result);
    if (ams_result_status(result) != AMS_OK) {
        return;
    }
    ams_result_entry(result, "tuned")->showing = SHOW_TABLE;
    size_t columns = ams_table_column_count(tuned) - 2;
    ams_table_put_text(tuned, target);
    ams_table_put_number(tuned, trials->scores[trials->best]);
    put_values(trials, trials->best, columns, tuned);
    for (size_t trial = 0; trial < trials->count; trial++) {
        ams_table_put_text(all, target);
        ams_table_put_count(all, trial + 1);
        ams_table_put_number(all, trials->scores[trial]);
        put_values(trials, trial, columns, all);
    }
}
