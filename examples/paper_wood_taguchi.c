/* The protocol of the PLA/wood paper: an L25, Taguchi's response table, the ANOVA, and five models
 * tuned by grid search and tested on a fifth of the runs.
 *
 *     cc paper_wood_taguchi.c $(pkg-config --cflags --libs amsurrogate)
 *     ./a.out pla_wood_l25.csv
 *
 * The paper tests on one split of five rows. The last step shows how much that depends on luck.
 */
#include "shortcuts.h"

#include <stdlib.h>

enum { LEVELS = 5, TEST_ROWS = 5, SPLITS = 200 };

static const double PRINTED_R2 = 0.868;

static int print_array(ams_context *ctx) {
    ams_table *space = NULL;
    puts("1. The smallest orthogonal array for three factors of five levels\n");
    int failed =
        ams_table_new(ctx, &space) ||
        ams_table_add_numbers(ctx, space, "layer_height_mm", (double[]){0.1, 0.15, 0.2, 0.25, 0.3},
                              LEVELS) ||
        ams_table_add_numbers(ctx, space, "nozzle_temp_c", (double[]){190, 200, 210, 220, 230},
                              LEVELS) ||
        ams_table_add_numbers(ctx, space, "speed_mm_s", (double[]){30, 35, 40, 45, 50}, LEVELS) ||
        print_design(ctx, "orthogonal", space, NULL);
    ams_table_free(space);
    return failed;
}

static int print_analysis(ams_context *ctx, const ams_dataset *dataset) {
    static const char *const TABLES[] = {"responses", "ranks",        "anova_sn",
                                         "anova_fit", "residuals_sn", NULL};
    ams_result *result = NULL;
    puts("2. Larger-is-better S/N ratios, and their analysis of variance\n");
    int failed = ams_taguchi(ctx, dataset, NULL, &result) != AMS_OK;
    for (const char *const *table = TABLES; *table && !failed; table++) {
        failed = print_table(ctx, result, *table);
    }
    ams_result_free(result);
    return failed;
}

/* The tuned options are those of the paper's Table 3; the search is nested inside each split. */
static int print_models(ams_context *ctx, const ams_dataset *dataset) {
    ams_result *result = NULL;
    puts(
        "3. Five models, tuned by a grid search on five folds, over ten splits of 20 and 5 runs\n");
    int failed =
        compare_kinds(
            ctx, dataset,
            "kinds=svr,forest,gbr,xgb,adaboost scheme=holdout repeats=10 intervals=off tune=grid "
            "ranges='trees = 50 200; depth = 3 5; learning_rate = 0.01 0.1; subsample = 0.6 1'",
            &result) ||
        print_table(ctx, result, "scores");
    ams_result_free(result);
    return failed;
}

/* As the paper computes it: against the variance of the five test rows themselves. */
static double r2_of_split(const ams_table *left_out, size_t split) {
    double sum = 0;
    double squares = 0;
    double errors = 0;
    for (size_t row = split * TEST_ROWS; row < (split + 1) * TEST_ROWS; row++) {
        double measured = cell(left_out, row, "measured");
        double error = measured - cell(left_out, row, "predicted");
        sum += measured;
        squares += measured * measured;
        errors += error * error;
    }
    return 1 - errors / (squares - sum * sum / TEST_ROWS);
}

static int in_rising_order(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int print_luck(ams_context *ctx, const ams_dataset *dataset) {
    ams_result *result = NULL;
    if (compare_kinds(ctx, dataset, "kinds=svr scheme=holdout repeats=200 intervals=off",
                      &result)) {
        return 1;
    }
    double r2[SPLITS];
    int lucky = 0;
    for (size_t split = 0; split < SPLITS; split++) {
        r2[split] = r2_of_split(ams_result_table(result, "out_of_fold"), split);
        lucky += r2[split] >= PRINTED_R2;
    }
    qsort(r2, SPLITS, sizeof *r2, in_rising_order);
    printf("4. Over %d splits, the SVR's test R2 has a median of %.2f, and reaches the printed "
           "%.3f in %d\n",
           SPLITS, r2[SPLITS / 2], PRINTED_R2, lucky);
    ams_result_free(result);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s pla_wood_l25.csv\n", argv[0]);
        return 2;
    }
    ams_context *ctx = NULL;
    ams_table *table = NULL;
    ams_dataset *dataset = NULL;
    int failed =
        ams_context_new(&ctx) || print_array(ctx) || ams_table_read(ctx, argv[1], NULL, &table) ||
        make_dataset(ctx, table, "factors=layer_height_mm:speed_mm_s targets=uts_mpa", &dataset) ||
        print_analysis(ctx, dataset) || print_models(ctx, dataset) || print_luck(ctx, dataset);
    if (failed) {
        fprintf(stderr, "%s\n", ams_context_message(ctx));
    }
    ams_dataset_free(dataset);
    ams_table_free(table);
    ams_context_free(ctx);
    return failed;
}
