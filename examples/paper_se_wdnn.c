/* The protocol of the composites paper: a Latin hypercube, a TPE search, six models on one split
 * with five seeds, the paired t-test of the gate, SHAP, and the gate's weights.
 *
 *     cc paper_se_wdnn.c $(pkg-config --cflags --libs amsurrogate)
 *     ./a.out cfrc_space.csv cfrc_155.csv
 *
 * The paper's specimens are unpublished. cfrc_155.csv is SIMULATED, so the figures show the method
 * and are not the paper's.
 */
#include "shortcuts.h"

#define SPLIT "scheme=holdout holdout=0.2 repeats=1 seeds=5 metric=mape intervals=off "

static int print_search(ams_context *ctx, const ams_dataset *dataset) {
    ams_result *summary = NULL;
    puts("2. A short TPE search over the ranges of the paper's Table 5\n");
    int failed = fit_summary(ctx, "se_wdnn", dataset,
                             "tune=tpe trials=20 metric=mape intervals=off", &summary) ||
                 print_table(ctx, summary, "tuned");
    ams_result_free(summary);
    return failed;
}

static int print_comparison(ams_context *ctx, const ams_dataset *dataset) {
    ams_result *models = NULL;
    ams_result *ablation = NULL;
    puts("3. The six models with the paper's settings, and then the network with and without its "
         "gate\n");
    int failed = compare_kinds(ctx, dataset, SPLIT "kinds=se_wdnn,ffn,ordered_boost,forest,xgb,kan",
                               &models) ||
                 print_table(ctx, models, "seeds") ||
                 compare_kinds(ctx, dataset, SPLIT "kinds=wdnn,se_wdnn", &ablation) ||
                 print_table(ctx, ablation, "tests");
    ams_result_free(ablation);
    ams_result_free(models);
    return failed;
}

static int print_explanation(ams_context *ctx, const ams_model *model, const char *choices) {
    ams_options *options = NULL;
    ams_explainer *explainer = NULL;
    ams_result *result = NULL;
    int failed = ams_options_new(ctx, choices, &options) ||
                 ams_explainer_new(ctx, model, options, &explainer) ||
                 ams_explainer_run(ctx, explainer, NULL, &result) ||
                 print_table(ctx, result, ams_result_table_name(result, 0));
    ams_result_free(result);
    ams_explainer_free(explainer);
    ams_options_free(options);
    return failed;
}

static int print_explanations(ams_context *ctx, const ams_dataset *dataset) {
    ams_model *model = NULL;
    puts("4. What drives the network, and what its gate lets through\n");
    int failed = fit_model(ctx, "se_wdnn", dataset, "intervals=off", &model) ||
                 print_explanation(ctx, model, "kind=exact") ||
                 print_explanation(ctx, model, "kind=gate");
    ams_model_free(model);
    return failed;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s cfrc_space.csv cfrc_155.csv\n", argv[0]);
        return 2;
    }
    ams_context *ctx = NULL;
    ams_table *space = NULL;
    ams_table *table = NULL;
    ams_dataset *dataset = NULL;
    puts("1. A Latin hypercube of 155 runs. The later steps use a simulated study of such runs\n");
    int failed = ams_context_new(&ctx) || ams_table_read(ctx, argv[1], NULL, &space) ||
                 print_design(ctx, "lhs", space, "runs=155") ||
                 ams_table_read(ctx, argv[2], NULL, &table) ||
                 make_dataset(ctx, table, "factors=plastic:rings targets=toughness_mpa:cost_usd",
                              &dataset) ||
                 print_search(ctx, dataset) || print_comparison(ctx, dataset) ||
                 print_explanations(ctx, dataset);
    if (failed) {
        fprintf(stderr, "%s\n", ams_context_message(ctx));
    }
    ams_dataset_free(dataset);
    ams_table_free(table);
    ams_table_free(space);
    ams_context_free(ctx);
    return failed;
}
