/* A model file. One that loads is then used in every way, and must save and load again. */
#include "fuzz.h"

#include <string.h>

/* One row, with each factor's last label or a small number. */
static ams_table *make_row(ams_context *ctx, const ams_model *model) {
    ams_table *row = NULL;
    REQUIRE(ams_table_new(ctx, &row) == AMS_OK);
    for (size_t j = 0; j < ams_model_factor_count(model); j++) {
        const char *label = ams_model_level_name(model, j, ams_model_level_count(model, j) - 1);
        const char *cell = label ? label : j % 2 ? "33" : "0.17";
        REQUIRE(ams_table_add_text(ctx, row, ams_model_factor_name(model, j), &cell, 1) == AMS_OK);
    }
    return row;
}

static void explain(ams_context *ctx, const ams_model *model, const ams_table *row) {
    ams_options *options = fuzz_options(ctx, "background=2");
    ams_explainer *explainer = NULL;
    ams_result *result = NULL;
    if (MADE(ctx, ams_explainer_new(ctx, model, options, &explainer), explainer)) {
        fuzz_result(ctx, ams_explainer_run(ctx, explainer, row, &result), &result);
    }
    ams_explainer_free(explainer);
    ams_options_free(options);
}

static void save_again(ams_context *ctx, const ams_model *model) {
    char *json = NULL;
    ams_model *again = NULL;
    REQUIRE(MADE(ctx, ams_model_to_json(ctx, model, &json), json));
    REQUIRE(MADE(ctx, ams_model_from_json(ctx, json, &again), again));
    REQUIRE(strcmp(ams_model_kind(again), ams_model_kind(model)) == 0);
    ams_model_free(again);
    ams_text_free(json);
}

void fuzz_one(ams_context *ctx, Bytes input) {
    ams_model *model = NULL;
    if (!MADE(ctx, ams_model_from_json(ctx, input.data, &model), model)) {
        return;
    }
    ams_table *row = make_row(ctx, model);
    ams_result *result = NULL;
    char *source = NULL;
    fuzz_result(ctx, ams_model_predict(ctx, model, row, NULL, &result), &result);
    fuzz_result(ctx, ams_model_summary(ctx, model, &result), &result);
    explain(ctx, model, row);
    MADE(ctx, ams_model_export(ctx, model, NULL, &source), source);
    save_again(ctx, model);
    ams_text_free(source);
    ams_table_free(row);
    ams_model_free(model);
}
