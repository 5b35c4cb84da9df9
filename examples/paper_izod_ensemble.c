/* The protocol of the Izod paper: Taguchi ranks, five formulas by five swarms, the two-stage
 * ensemble on nine cross-batch splits, and the baselines.
 *
 *     cc paper_izod_ensemble.c $(pkg-config --cflags --libs amsurrogate)
 *     ./a.out pla_izod_l27.csv
 *
 * The paper prints the mean of three batches, and not the batches. From step 3 on, they are
 * SIMULATED around those means, so the figures show the method and are not the paper's.
 */
#include "shortcuts.h"

#include <stdint.h>

#define TARGET "fracture_energy_j"
#define COLUMNS "factors=infill_pattern:bed_temp_c targets=" TARGET
#define AS_IN_THE_PAPER "coding=levels loss=mape intervals=off "
#define BEST_RUN AS_IN_THE_PAPER "weight_bound=1 keep_weights=best "
#define FULL_BUDGET                                                                                \
    BEST_RUN "solvers=gwo,sma,gsa,fpa,kh runs=1000 weight_iterations=1000 left_out_error=off"
/* The error on settings left out repeats both stages five times, so it gets a smaller budget. */
#define SMALL_BUDGET BEST_RUN "runs=100 weight_iterations=200"
#define BASELINES "kinds=linear,ridge,lasso,svr,knn,forest,gbr,ffn"

enum { SETTINGS = 27, BATCHES = 3, SPECIMENS = SETTINGS * BATCHES, TEXT_SIZE = 256 };

/* An assumption: a specimen's standard deviation, as a share of its setting's mean. */
static const double SCATTER = 0.07;

/* ---- On the printed means ---- */

static int print_ranks(ams_context *ctx, const ams_dataset *means) {
    ams_result *result = NULL;
    puts("1. Taguchi ranks of the printed means\n");
    int failed = ams_taguchi(ctx, means, NULL, &result) || print_table(ctx, result, "ranks");
    ams_result_free(result);
    return failed;
}

static int print_one_fit(ams_context *ctx, const ams_dataset *means, const char *form,
                         const char *solver) {
    char choices[TEXT_SIZE];
    snprintf(choices, sizeof choices, AS_IN_THE_PAPER "form=%s solver=%s", form, solver);
    ams_result *summary = NULL;
    int failed = fit_summary(ctx, "formula", means, choices, &summary);
    if (!failed) {
        const ams_table *training = ams_result_table(summary, "training");
        printf("  %s %6.3f", solver,
               ams_table_number(training, 0, ams_table_find_column(training, "mape_pct")));
    }
    ams_result_free(summary);
    return failed;
}

static int print_formulas(ams_context *ctx, const ams_dataset *means) {
    static const char *const FORMS[] = {"linear",         "power",     "exponential",
                                        "semi_quadratic", "quadratic", NULL};
    static const char *const SOLVERS[] = {"exact", "gwo", "sma", "gsa", "fpa", "kh", NULL};
    puts("2. Training MAPE (%) of each formula and solver on the printed means\n");
    int failed = 0;
    for (const char *const *form = FORMS; *form && !failed; form++) {
        printf("%-14s", *form);
        for (const char *const *solver = SOLVERS; *solver && !failed; solver++) {
            failed = print_one_fit(ctx, means, *form, *solver);
        }
        puts("");
    }
    return failed;
}

/* ---- Simulated batches ---- */

/* Near enough normal: the sum of twelve uniforms, from Knuth's 64-bit congruential generator. */
static double draw_normal(uint64_t *state) {
    double sum = -6;
    for (int k = 0; k < 12; k++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        sum += (double)(*state >> 11) * 0x1p-53;
    }
    return sum;
}

/* The three specimens of a setting keep its printed mean. */
static void simulate_energies(const double *means, double *energies) {
    uint64_t state = 1;
    for (size_t setting = 0; setting < SETTINGS; setting++) {
        double noise[BATCHES];
        double mean_noise = 0;
        for (size_t batch = 0; batch < BATCHES; batch++) {
            noise[batch] = SCATTER * draw_normal(&state);
            mean_noise += noise[batch] / BATCHES;
        }
        for (size_t batch = 0; batch < BATCHES; batch++) {
            energies[batch * SETTINGS + setting] = means[setting] * (1 + noise[batch] - mean_noise);
        }
    }
}

static ams_status add_for_each_batch(ams_context *ctx, const ams_table *printed, size_t column,
                                     ams_table *batches) {
    double numbers[SPECIMENS];
    const char *labels[SPECIMENS];
    for (size_t i = 0; i < SPECIMENS; i++) {
        numbers[i] = ams_table_number(printed, i % SETTINGS, column);
        labels[i] = ams_table_text(printed, i % SETTINGS, column);
    }
    const char *name = ams_table_column_name(printed, column);
    return ams_table_is_numeric(printed, column)
               ? ams_table_add_numbers(ctx, batches, name, numbers, SPECIMENS)
               : ams_table_add_text(ctx, batches, name, labels, SPECIMENS);
}

static int simulate_batches(ams_context *ctx, const ams_table *printed, ams_dataset **dataset) {
    size_t target = ams_table_find_column(printed, TARGET);
    double energies[SPECIMENS];
    double batch_numbers[SPECIMENS];
    simulate_energies(ams_table_numbers(printed, target), energies);
    for (size_t i = 0; i < SPECIMENS; i++) {
        size_t batch = 1 + i / SETTINGS;
        batch_numbers[i] = (double)batch;
    }
    ams_table *batches = NULL;
    int failed = ams_table_new(ctx, &batches) ||
                 ams_table_add_numbers(ctx, batches, "batch", batch_numbers, SPECIMENS) ||
                 ams_table_add_numbers(ctx, batches, TARGET, energies, SPECIMENS);
    for (size_t column = 0; column < ams_table_column_count(printed) && !failed; column++) {
        failed = column != target && add_for_each_batch(ctx, printed, column, batches);
    }
    failed = failed || make_dataset(ctx, batches, COLUMNS " batch_column=batch", dataset);
    ams_table_free(batches);
    return failed;
}

static int print_ensemble(ams_context *ctx, const ams_dataset *batches, const char *heading,
                          const char *choices) {
    ams_result *summary = NULL;
    puts(heading);
    int failed = fit_summary(ctx, "formula_ensemble", batches, choices, &summary) ||
                 print_table(ctx, summary, "splits") ||
                 print_table(ctx, summary, "ensemble_errors");
    ams_result_free(summary);
    return failed;
}

static int print_baselines(ams_context *ctx, const ams_dataset *batches, const char *heading,
                           const char *choices) {
    ams_options *options = NULL;
    ams_result *result = NULL;
    puts(heading);
    int failed = ams_options_new(ctx, choices, &options) ||
                 ams_compare(ctx, batches, options, &result) || print_table(ctx, result, "scores");
    ams_result_free(result);
    ams_options_free(options);
    return failed;
}

static int run_protocol(ams_context *ctx, const ams_table *printed) {
    ams_dataset *means = NULL;
    ams_dataset *batches = NULL;
    int failed =
        make_dataset(ctx, printed, COLUMNS, &means) || print_ranks(ctx, means) ||
        print_formulas(ctx, means) || simulate_batches(ctx, printed, &batches) ||
        print_ensemble(
            ctx, batches,
            "\n3. The ensemble on SIMULATED batches: five swarms, the best of 1,000 runs\n",
            FULL_BUDGET) ||
        print_ensemble(ctx, batches, "4. With exact fits and 100 runs, and on settings left out\n",
                       SMALL_BUDGET) ||
        print_baselines(ctx, batches, "5. The baselines on the nine splits of SIMULATED batches\n",
                        BASELINES " scheme=cross_batch intervals=off") ||
        print_baselines(ctx, batches, "6. They and that ensemble on the same folds of settings\n",
                        BASELINES ",formula_ensemble repeats=2 left_out_error=off " SMALL_BUDGET);
    ams_dataset_free(batches);
    ams_dataset_free(means);
    return failed;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s pla_izod_l27.csv\n", argv[0]);
        return 2;
    }
    ams_context *ctx = NULL;
    ams_table *printed = NULL;
    int failed = ams_context_new(&ctx) || ams_table_read(ctx, argv[1], NULL, &printed);
    if (!failed && ams_table_row_count(printed) != SETTINGS) {
        fprintf(stderr, "%s must hold the paper's %d settings\n", argv[1], SETTINGS);
        failed = 1;
    } else if (failed || run_protocol(ctx, printed)) {
        fprintf(stderr, "%s\n", ams_context_message(ctx));
        failed = 1;
    }
    ams_table_free(printed);
    ams_context_free(ctx);
    return failed;
}
