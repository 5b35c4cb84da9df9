/* A space's sheet, given to a design, to a dataset and to a search. */
#include "fuzz.h"

static ams_options *with_space(ams_context *ctx, const char *text, const ams_table *space) {
    ams_options *options = fuzz_options(ctx, text);
    REQUIRE(ams_options_set_table(ctx, options, "space", space) == AMS_OK);
    return options;
}

static void plan(ams_context *ctx, const ams_table *space) {
    ams_options *options = fuzz_options(ctx, "runs=4 starts=1 swaps=4");
    ams_design *design = NULL;
    ams_result *result = NULL;
    if (MADE(ctx, ams_design_new(ctx, "lhs", space, options, &design), design)) {
        REQUIRE(ams_design_summary(ctx, design, &result) == AMS_OK);
        REQUIRE(ams_table_row_count(ams_result_table(result, "runs")) == 4);
        fuzz_result(ctx, AMS_OK, &result);
    }
    ams_design_free(design);
    ams_options_free(options);
}

void fuzz_one(ams_context *ctx, Bytes input) {
    const Study *study = fuzz_study(ctx);
    ams_table *space = fuzz_table(ctx, input, NULL);
    if (!space) {
        return;
    }
    plan(ctx, space);
    ams_options *columns = with_space(ctx, "factors=#1:#3 targets=uts", space);
    ams_options *search = with_space(ctx, "goals='max uts' budget=100", space);
    ams_dataset *dataset = NULL;
    ams_result *result = NULL;
    if (MADE(ctx, ams_dataset_new(ctx, study->table, columns, &dataset), dataset)) {
        REQUIRE(fuzz_result(ctx, ams_dataset_summary(ctx, dataset, &result), &result));
    }
    fuzz_result(ctx, ams_optimize(ctx, study->model, search, &result), &result);
    ams_dataset_free(dataset);
    ams_options_free(search);
    ams_options_free(columns);
    ams_table_free(space);
}
