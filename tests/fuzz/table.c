/* A line of options, then a file. Its table becomes a dataset, and rows to predict. */
#include "fuzz.h"

static void make_dataset(ams_context *ctx, const ams_table *table, const ams_options *options) {
    ams_dataset *dataset = NULL;
    ams_result *result = NULL;
    if (MADE(ctx, ams_dataset_new(ctx, table, options, &dataset), dataset)) {
        REQUIRE(fuzz_result(ctx, ams_dataset_summary(ctx, dataset, &result), &result));
    }
    ams_dataset_free(dataset);
}

void fuzz_one(ams_context *ctx, Bytes input) {
    static const char *const ACTIONS[] = {"read", "dataset"};
    ams_options *options = fuzz_options(ctx, fuzz_take(&input, '\n').data);
    ams_options *routed[2] = {NULL, NULL};
    if (options) {
        MADE(ctx, ams_options_route(ctx, options, ACTIONS, 2, routed), routed[0]);
    }
    ams_table *table = fuzz_table(ctx, input, routed[0]);
    ams_result *result = NULL;
    if (table) {
        make_dataset(ctx, table, routed[1]);
        const ams_model *model = fuzz_study(ctx)->model;
        fuzz_result(ctx, ams_model_predict(ctx, model, table, NULL, &result), &result);
    }
    ams_table_free(table);
    ams_options_free(routed[0]);
    ams_options_free(routed[1]);
    ams_options_free(options);
}
