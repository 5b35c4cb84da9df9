/* From a design to the next batch, in C. It writes its files to the current folder. The
 * measurements are simulated.
 *
 *     cc tutorial.c $(pkg-config --cflags --libs amsurrogate) -lm
 *
 * Each step makes its calls in one chain, which stops at the first failure: AMS_OK is 0, outputs
 * stay NULL, and freeing NULL is harmless. */
#include <amsurrogate.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RUNS = 24, POINTS = 251 };

static double number(const ams_table *table, size_t row, const char *column) {
    return ams_table_number(table, row, ams_table_find_column(table, column));
}

static int show(ams_context *ctx, const ams_result *result, const char *table) {
    char *text = NULL;
    int failed = ams_result_format(ctx, result, "text", table, &text) || puts(text) < 0;
    ams_text_free(text);
    return failed;
}

static int make_space(ams_context *ctx, ams_table **space) {
    const char *materials[] = {"PLA", "PETG"};
    const char *temperatures[] = {"200..240 step 10", NULL};
    const char *speeds[] = {"20..100 step 5", NULL};
    return ams_table_new(ctx, space) || ams_table_add_text(ctx, *space, "material", materials, 2) ||
           ams_table_add_text(ctx, *space, "nozzle_temp_c", temperatures, 2) ||
           ams_table_add_text(ctx, *space, "speed_mm_s", speeds, 2);
}

static int plan(ams_context *ctx, const ams_table *space) {
    ams_options *options = NULL;
    ams_design *design = NULL;
    ams_result *result = NULL;
    int failed = ams_options_new(ctx, NULL, &options) ||
                 ams_options_set_number(ctx, options, "runs", RUNS) ||
                 ams_design_new(ctx, "lhs", space, options, &design) ||
                 ams_design_summary(ctx, design, &result) ||
                 ams_table_write(ctx, ams_result_table(result, "runs"), "runs.csv");
    ams_result_free(result);
    ams_design_free(design);
    ams_options_free(options);
    return failed;
}

/* Stands in for the printer and the test machine. */
static void simulate(const ams_table *runs, size_t row, double *force_n, double *strain_pct) {
    const char *material = ams_table_text(runs, row, ams_table_find_column(runs, "material"));
    double strength =
        50 - 6 * (strcmp(material, "PETG") == 0) - 0.08 * number(runs, row, "speed_mm_s") -
        0.01 * pow(number(runs, row, "nozzle_temp_c") - 220, 2) + 0.5 * sin(7 * ((double)row + 1));
    for (int i = 0; i < POINTS; i++) {
        strain_pct[i] = 0.02 * i;
        force_n[i] = 41.6 * strength * tanh(strain_pct[i] / 1.5);
    }
}

static int measure(ams_context *ctx, ams_table **data) {
    double uts_mpa[RUNS];
    ams_options *units = NULL;
    int failed = ams_table_read(ctx, "runs.csv", NULL, data) ||
                 ams_options_new(ctx, "force_unit=N strain_unit=% area=41.6", &units);
    for (size_t row = 0; !failed && row < RUNS; row++) {
        double force_n[POINTS];
        double strain_pct[POINTS];
        ams_result *tested = NULL;
        simulate(*data, row, force_n, strain_pct);
        failed = ams_tensile_curve(ctx, force_n, strain_pct, POINTS, units, &tested) != AMS_OK;
        uts_mpa[row] = number(ams_result_table(tested, "specimens"), 0, "uts_mpa");
        ams_result_free(tested);
    }
    ams_options_free(units);
    return failed || ams_table_add_numbers(ctx, *data, "uts_mpa", uts_mpa, RUNS);
}

static int gather(ams_context *ctx, const ams_table *data, const ams_table *space,
                  ams_dataset **dataset) {
    ams_options *columns = NULL;
    int failed = ams_options_new(ctx, "targets=uts_mpa", &columns) ||
                 ams_options_set_table(ctx, columns, "space", space) ||
                 ams_dataset_new(ctx, data, columns, dataset);
    ams_options_free(columns);
    return failed;
}

static int study(ams_context *ctx, const ams_dataset *dataset, ams_model **model) {
    ams_options *options = NULL;
    ams_result *result = NULL;
    int failed = ams_options_new(ctx, "kind=gp goals='max uts_mpa'", &options) ||
                 ams_study(ctx, dataset, options, model, &result) || show(ctx, result, "summary") ||
                 ams_model_save(ctx, *model, "model.json");
    ams_result_free(result);
    ams_options_free(options);
    return failed;
}

static int predict(ams_context *ctx, const ams_model *model) {
    const double setting[] = {(double)ams_model_find_level(model, 0, "PLA"), 215, 45};
    double uts_mpa = 0;
    return ams_model_eval(ctx, model, 1, setting, 3, 1, &uts_mpa, 1, 1) ||
           printf("PLA at 215 C and 45 mm/s: %.1f MPa\n\n", uts_mpa) < 0;
}

static int choose_next(ams_context *ctx, const ams_dataset *dataset) {
    ams_options *options = NULL;
    ams_result *result = NULL;
    int failed = ams_options_new(ctx, "goals='max uts_mpa' batch=4", &options) ||
                 ams_suggest(ctx, dataset, options, &result) || show(ctx, result, "reasons") ||
                 ams_table_write(ctx, ams_result_table(result, "runs"), "next_runs.csv");
    ams_result_free(result);
    ams_options_free(options);
    return failed;
}

int main(void) {
    ams_context *ctx = NULL;
    ams_table *space = NULL;
    ams_table *data = NULL;
    ams_dataset *dataset = NULL;
    ams_model *model = NULL;
    int failed = ams_context_new(&ctx) || make_space(ctx, &space) || plan(ctx, space) ||
                 measure(ctx, &data) || gather(ctx, data, space, &dataset) ||
                 study(ctx, dataset, &model) || predict(ctx, model) || choose_next(ctx, dataset);
    if (failed) {
        fprintf(stderr, "%s\n", ams_context_message(ctx));
    }
    ams_model_free(model);
    ams_dataset_free(dataset);
    ams_table_free(data);
    ams_table_free(space);
    ams_context_free(ctx);
    return failed;
}
