/* Times one kind through the public API, on one thread: fitting, and predicting.
 *
 *     time_model TRAIN.csv TEST.csv DATASET_OPTIONS KIND FIT_OPTIONS
 *
 * Prints the processor seconds to fit, to predict one row, and to predict all test rows. */
#include <amsurrogate.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SINGLE_ROWS = 20000, WHOLE_TABLES = 5 };

static ams_context *ctx;

static void require(ams_status status) {
    if (status != AMS_OK) {
        fprintf(stderr, "%s\n", ams_context_message(ctx));
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void fill_settings(const ams_model *model, const ams_table *table, double *x) {
    for (size_t i = 0; i < ams_table_row_count(table); i++) {
        for (size_t j = 0; j < ams_model_factor_count(model); j++) {
            size_t column = ams_table_find_column(table, ams_model_factor_name(model, j));
            *x++ = ams_model_level_count(model, j) > 0
                       ? (double)ams_model_find_level(model, j, ams_table_text(table, i, column))
                       : ams_table_number(table, i, column);
        }
    }
}

static void time_predictions(const ams_model *model, const ams_table *table) {
    size_t rows = ams_table_row_count(table);
    size_t factors = ams_model_factor_count(model);
    size_t targets = ams_model_target_count(model);
    double *x = calloc(rows * (factors + targets), sizeof *x);
    require(x ? AMS_OK : AMS_ERROR_MEMORY);
    double *y = x + rows * factors;
    fill_settings(model, table, x);
    double start = now();
    for (size_t i = 0; i < SINGLE_ROWS; i++) {
        require(ams_model_eval(ctx, model, 1, x + i % rows * factors, 0, 1, y, 0, 1));
    }
    double middle = now();
    for (size_t i = 0; i < WHOLE_TABLES; i++) {
        require(ams_model_eval(ctx, model, rows, x, factors, 1, y, targets, 1));
    }
    printf(" %g %g\n", (middle - start) / SINGLE_ROWS, (now() - middle) / WHOLE_TABLES);
    free(x);
}

int main(int argc, char **argv) {
    if (argc != 6) {
        return EXIT_FAILURE;
    }
    ams_table *tables[2] = {NULL};
    ams_options *options[2] = {NULL};
    ams_dataset *dataset = NULL;
    ams_model *model = NULL;
    require(ams_context_new(&ctx));
    ams_context_set_threads(ctx, 1);
    for (size_t i = 0; i < 2; i++) {
        require(ams_table_read(ctx, argv[1 + i], NULL, &tables[i]));
        require(ams_options_new(ctx, argv[3 + 2 * i], &options[i]));
    }
    double start = now();
    require(ams_dataset_new(ctx, tables[0], options[0], &dataset));
    require(ams_model_fit(ctx, argv[4], dataset, options[1], &model));
    printf("%g", now() - start);
    time_predictions(model, tables[1]);
    ams_model_free(model);
    ams_dataset_free(dataset);
    for (size_t i = 0; i < 2; i++) {
        ams_options_free(options[i]);
        ams_table_free(tables[i]);
    }
    ams_context_free(ctx);
    return EXIT_SUCCESS;
}
