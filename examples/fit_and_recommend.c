/* The main job from C: read print results, fit a model, find the best settings, and predict.
 *
 *     cc fit_and_recommend.c $(pkg-config --cflags --libs amsurrogate)
 *     ./a.out pla_wood_l25.csv
 */
#include <amsurrogate.h>
#include <stdio.h>

/* Each function below makes its calls in one chain, which stops at the first failure: AMS_OK is
 * 0, outputs stay NULL, and freeing NULL is harmless. */

static int read_dataset(ams_context *ctx, const char *path, ams_dataset **dataset) {
    ams_table *table = NULL;
    ams_options *columns = NULL;
    int failed =
        ams_table_read(ctx, path, NULL, &table) ||
        ams_options_new(ctx, "factors=layer_height_mm:speed_mm_s targets=uts_mpa", &columns) ||
        ams_dataset_new(ctx, table, columns, dataset);
    ams_options_free(columns);
    ams_table_free(table);
    return failed;
}

static int print_expected_error(ams_context *ctx, const ams_dataset *dataset) {
    ams_options *kinds = NULL;
    ams_result *result = NULL;
    int failed =
        ams_options_new(ctx, "kinds=auto", &kinds) || ams_compare(ctx, dataset, kinds, &result);
    if (!failed) {
        const ams_table *scores = ams_result_table(result, "scores");
        printf("Error on settings left out: %.2f MPa\n\n",
               ams_table_number(scores, 0, ams_table_find_column(scores, "rmse")));
    }
    ams_result_free(result);
    ams_options_free(kinds);
    return failed;
}

static int print_best_settings(ams_context *ctx, const ams_model *model) {
    ams_options *goals = NULL;
    ams_result *result = NULL;
    char *text = NULL;
    int failed = ams_options_new(ctx, "goals='max uts_mpa' top=3", &goals) ||
                 ams_optimize(ctx, model, goals, &result) ||
                 ams_result_format(ctx, result, "text", "settings", &text);
    if (!failed) {
        puts(text);
    }
    ams_text_free(text);
    ams_result_free(result);
    ams_options_free(goals);
    return failed;
}

static int print_one_prediction(ams_context *ctx, const ams_model *model) {
    const double setting[] = {0.12, 205, 42};
    double strength = 0;
    int failed = ams_model_eval(ctx, model, 1, setting, 3, 1, &strength, 1, 1);
    if (!failed) {
        printf("At 0.12 mm, 205 C and 42 mm/s: %.1f MPa\n", strength);
    }
    return failed;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s pla_wood_l25.csv\n", argv[0]);
        return 2;
    }
    ams_context *ctx = NULL;
    ams_dataset *dataset = NULL;
    ams_model *model = NULL;
    int failed = ams_context_new(&ctx) || read_dataset(ctx, argv[1], &dataset) ||
                 print_expected_error(ctx, dataset) ||
                 ams_model_fit(ctx, "auto", dataset, NULL, &model) ||
                 print_best_settings(ctx, model) || print_one_prediction(ctx, model);
    if (failed) {
        fprintf(stderr, "%s\n", ams_context_message(ctx));
    }
    ams_model_free(model);
    ams_dataset_free(dataset);
    ams_context_free(ctx);
    return failed;
}
