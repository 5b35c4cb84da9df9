/* A line of goals, then constraints, given to a search. */
#include "fuzz.h"

void fuzz_one(ams_context *ctx, Bytes input) {
    const ams_model *model = fuzz_study(ctx)->model;
    ams_options *options = fuzz_options(ctx, "budget=100 top=2 front=2");
    ams_result *result = NULL;
    if (ams_options_set_text(ctx, options, "goals", fuzz_take(&input, '\n').data) == AMS_OK &&
        ams_options_set_text(ctx, options, "constraints", input.data) == AMS_OK) {
        fuzz_result(ctx, ams_optimize(ctx, model, options, &result), &result);
    }
    ams_options_free(options);
}
