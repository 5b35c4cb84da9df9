#include "support/study.h"

#include "base/random.h"
#include "base/table.h"
#include "models/learner.h"

static const char *const MATERIALS[] = {"PLA", "PETG", "ABS"};

double true_strength(double speed, double layer, size_t material) {
    static const double BASE[] = {55, 45, 35};
    return BASE[material] - 40 * layer - ams_square((speed - 50) / 25);
}

double true_cost(double speed, double layer, size_t material) {
    static const double PRICE[] = {6, 5, 3};
    return PRICE[material] + 3 - 5 * layer - speed / 100;
}

ams_table *simulated_table(size_t rows, double noise_sd, uint64_t seed) {
    Random random = ams_random_stream(seed, 0);
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    ams_table_add_columns(table, "speed layer material strength cost");
    for (size_t i = 0; i < rows; i++) {
        double speed = round(200 + 1000 * ams_random_uniform(&random)) / 10;
        double layer = (double)(1 + i / 3 % 3) / 10;
        ams_table_put_number(table, speed);
        ams_table_put_number(table, layer);
        ams_table_put_text(table, MATERIALS[i % 3]);
        ams_table_put_number(table, true_strength(speed, layer, i % 3) +
                                        noise_sd * ams_random_normal(&random));
        ams_table_put_number(table, true_cost(speed, layer, i % 3) +
                                        noise_sd / 10 * ams_random_normal(&random));
    }
    return table;
}

ams_table *with_column(const ams_table *table, const char *name, const double *values) {
    ams_table *copy = KEEP(ams_table_copy(table), ams_table_free);
    OK(ams_table_add_numbers(ctx, copy, name, values, ams_table_row_count(table)));
    return copy;
}

ams_model *model_of(const char *kind, const ams_dataset *dataset, const char *options) {
    ams_model *model = NULL;
    OK(ams_model_fit(ctx, kind, dataset, options_of("%s", options), &model));
    return KEEP(model, ams_model_free);
}

ams_result *predictions_of(const ams_model *model, const ams_table *rows, const char *options) {
    ams_result *result = NULL;
    OK(ams_model_predict(ctx, model, rows, options_of("%s", options), &result));
    return KEEP(result, ams_result_free);
}

ams_result *summary_of(const ams_model *model) {
    ams_result *result = NULL;
    OK(ams_model_summary(ctx, model, &result));
    return KEEP(result, ams_result_free);
}

ams_result *comparison_of(const ams_dataset *dataset, const char *options) {
    ams_result *result = NULL;
    OK(ams_compare(ctx, dataset, options_of("%s", options), &result));
    return KEEP(result, ams_result_free);
}

const char *json_of(const ams_model *model) {
    char *text = NULL;
    OK(ams_model_to_json(ctx, model, &text));
    return KEEP(text, ams_text_free);
}

int kind_count(void) {
    size_t count = 0;
    while (ams_learner_kind_at(count)) {
        count++;
    }
    return (int)count;
}

const char *kind_name(int index) {
    return ams_learner_kind_at((size_t)index)->name;
}

ams_result *explanation_of(const ams_model *model, const ams_table *rows, const char *options) {
    ams_explainer *explainer = NULL;
    ams_result *result = NULL;
    OK(ams_explainer_new(ctx, model, options_of("%s", options), &explainer));
    OK(ams_explainer_run(ctx, KEEP(explainer, ams_explainer_free), rows, &result));
    return KEEP(result, ams_result_free);
}
