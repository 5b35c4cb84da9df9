#include "base/random.h"
#include "base/table.h"
#include "stats/moments.h"
#include "support/study.h"

#include <stdlib.h>
#include <string.h>

#define COLUMNS "factors=a,b,c targets=y"

enum { SETTINGS = 27 };

/* Every setting of three factors at three levels, for each of `repeats`. A batch has `batch_size`
 * rows. Each setting has a quirk of its own, which no formula can predict. */
static ams_table *batched_table(size_t repeats, size_t batch_size, double quirk_sd) {
    Random noise = ams_random_stream(1, 0);
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    ams_table_add_columns(table, "a b c batch y");
    for (size_t i = 0; i < repeats * SETTINGS; i++) {
        Random quirk = ams_random_stream(2, i % SETTINGS);
        size_t cells[] = {1 + i % 3, 1 + i / 3 % 3, 1 + i / 9 % 3, 1 + i / batch_size};
        for (size_t j = 0; j < AMS_LENGTH(cells); j++) {
            ams_table_put_count(table, cells[j]);
        }
        ams_table_put_number(table, 20 + (double)(2 * cells[0] * cells[1] + cells[2]) +
                                        quirk_sd * ams_random_normal(&quirk) +
                                        0.5 * ams_random_normal(&noise));
    }
    return table;
}

static const ams_model *ensemble_of(const ams_table *table, const char *options) {
    return model_of("formula_ensemble", dataset_of(table, COLUMNS " batch_column=batch"), options);
}

static const ams_table *three_batches(void) {
    return batched_table(3, SETTINGS, 1);
}

static Moments moments_in(const ams_table *table, const char *column) {
    return ams_moments_of(ams_table_numbers(table, ams_table_find_column(table, column)),
                          ams_table_row_count(table), 1);
}

static double error_in(const ams_result *summary, const char *estimate, const char *metric) {
    const ams_table *errors = table_in(summary, "ensemble_errors");
    return number_at(errors, row_where(errors, "estimate", estimate), metric);
}

START_TEST(keeps_the_best_attempt_of_each_of_the_nine_splits) {
    enum { ATTEMPTS = 10 };
    const ams_result *summary =
        summary_of(ensemble_of(three_batches(), "solvers=exact,gwo iterations=50"));
    const ams_table *splits = table_in(summary, "splits");
    const ams_table *attempts = table_in(summary, "attempts");
    ck_assert_uint_eq(ams_table_row_count(splits), 9);
    ck_assert_uint_eq(ams_table_row_count(attempts), (size_t)9 * ATTEMPTS);
    ck_assert_str_eq(text_at(splits, 7, "trained_on"), "batch 1+3");
    ck_assert_str_eq(text_at(splits, 7, "tested_on"), "batch 2");
    for (size_t s = 0; s < 9; s++) {
        double least = INFINITY;
        for (size_t a = 0; a < ATTEMPTS; a++) {
            least = fmin(least, number_at(attempts, s * ATTEMPTS + a, "test_error"));
        }
        ck_assert(number_at(splits, s, "test_error") == least);
        ck_assert_str_eq(text_at(splits, s, "form"), "quadratic");
    }
    ck_assert(strstr(format_of(summary, "text", NULL), "batch 1+3"));
}
END_TEST

/* The first split's formula must be the one that `formula` finds on batch 1 alone. */
START_TEST(a_split_trains_on_one_batch_and_tests_on_another) {
    const ams_table *all = three_batches();
    const ams_model *alone = model_of("formula", dataset_of(batched_table(1, SETTINGS, 1), COLUMNS),
                                      "form=quadratic loss=mse");
    const ams_table *predictions = table_in(predictions_of(alone, all, ""), "predictions");
    double mse[2] = {0};
    for (size_t i = 0; i < (size_t)2 * SETTINGS; i++) {
        mse[i / SETTINGS] +=
            ams_square(number_at(predictions, i, "y") - number_at(all, i, "y")) / SETTINGS;
    }
    const ams_table *splits =
        table_in(summary_of(ensemble_of(all, "forms=quadratic loss=mse")), "splits");
    NEAR(number_at(splits, 0, "train_error"), mse[0], 1e-9);
    NEAR(number_at(splits, 0, "test_error"), mse[1], 1e-9);
}
END_TEST

START_TEST(weights_sum_to_one_and_may_be_negative) {
    const char *options = _i ? "weight_bound=1 keep_weights=best" : "";
    Moments weights =
        moments_in(table_in(summary_of(ensemble_of(three_batches(), options)), "splits"), "weight");
    NEAR(9 * weights.mean, 1, 1e-12);
    ck_assert(_i ? weights.low < 0 : weights.low < weights.high);
}
END_TEST

/* The text is "split_1 = k + k*a + k*b + k*c", or the sum "y = k*split_1 + ...". */
static double sum_of_terms(const char *equation, const double *values, size_t count) {
    const char *next = strchr(equation, '=');
    double sum = 0;
    for (size_t k = 0; k < count; k++) {
        char *end = NULL;
        sum += (*next == '-' ? -1 : 1) * strtod(next + 1, &end) * values[k];
        next = end + strcspn(end, "+-");
    }
    ck_assert_str_eq(next, "");
    return sum;
}

START_TEST(the_printed_equations_give_the_predictions) {
    const ams_model *model = ensemble_of(three_batches(), "forms=linear weight_bound=1");
    const ams_table *equations = table_in(summary_of(model), "equation");
    const double terms[] = {1, 2.5, 1, 3};
    double bases[9];
    for (size_t s = 0; s < 9; s++) {
        bases[s] = sum_of_terms(text_at(equations, s + 1, "equation"), terms, 4);
    }
    double predicted = 0;
    OK(ams_model_eval(ctx, model, 1, terms + 1, 3, 1, &predicted, 1, 1));
    NEAR(sum_of_terms(text_at(equations, 0, "equation"), bases, 9), predicted, 1e-3);
}
END_TEST

/* The weights are held near equal, so only their samples can tell the runs apart. */
START_TEST(each_run_draws_its_own_sample_and_the_best_is_reported) {
    const ams_result *summary = summary_of(
        ensemble_of(batched_table(_i ? 3 : 1, SETTINGS, 1), "runs=30 weight_bound=0.001"));
    Moments runs = moments_in(table_in(summary, "weight_runs"), "error");
    ck_assert_uint_eq(runs.count, 30);
    ck_assert_double_gt(runs.high, 1.2 * runs.low);
    NEAR(error_in(summary, "best run, settings seen", "mape_pct"), runs.low, 1e-9);
    NEAR(moments_in(table_in(summary, "convergence"), "error").low, runs.low, 1e-9);
}
END_TEST

/* The quirks have a deviation of 3, so nothing honest can do much better than that. */
START_TEST(the_left_out_error_does_not_flatter) {
    const ams_result *summary = summary_of(ensemble_of(batched_table(3, SETTINGS, 3), ""));
    double left_out = error_in(summary, "settings left out", "rmse");
    ck_assert_double_gt(left_out, 2.8);
    ck_assert_double_gt(left_out, 1.3 * error_in(summary, "best run, settings seen", "rmse"));
    summary = summary_of(ensemble_of(three_batches(), "left_out_error=off intervals=off"));
    ck_assert_uint_eq(ams_table_row_count(table_in(summary, "ensemble_errors")), 1);
}
END_TEST

START_TEST(takes_any_number_of_batches_and_folds_where_there_are_none) {
    static const struct {
        size_t repeats, batch_size, splits;
        const char *first_trained_on;
    } CASES[] = {{1, SETTINGS, 9, "other folds"},
                 {2, SETTINGS, 2, "batch 1"},
                 {4, SETTINGS, 16, "batch 1"},
                 {7, SETTINGS, 14, "batch 1"},
                 {1, 3, 9, "other batches"}}; /* three rows alone cannot fix a formula */
    const ams_table *table = batched_table(CASES[_i].repeats, CASES[_i].batch_size, 0);
    const ams_result *summary = summary_of(ensemble_of(table, ""));
    const ams_table *splits = table_in(summary, "splits");
    ck_assert_uint_eq(ams_table_row_count(splits), CASES[_i].splits);
    ck_assert_str_eq(text_at(splits, 0, "trained_on"), CASES[_i].first_trained_on);
    ck_assert_double_gt(error_in(summary, "settings left out", "r2"), 0.9);
}
END_TEST

/* The quadratic has 17 unknowns for these 27 settings. */
START_TEST(folds_pass_over_a_form_that_nearly_interpolates) {
    const ams_dataset *dataset =
        dataset_of(table_at(project_path("examples/pla_izod_l27.csv")),
                   "factors=infill_pattern:bed_temp_c targets=fracture_energy_j");
    const ams_result *summary = summary_of(model_of("formula_ensemble", dataset, ""));
    ck_assert(strstr(format_of(summary, "csv", "attempts"), ",quadratic,"));
    ck_assert(!strstr(format_of(summary, "csv", "splits"), ",quadratic,"));
}
END_TEST

START_TEST(refuses_an_unknown_form_or_solver) {
    const ams_dataset *dataset = dataset_of(three_batches(), COLUMNS);
    ams_model *model = NULL;
    FAILS(ams_model_fit(ctx, "formula_ensemble", dataset, options_of("forms=linear,quadratc"),
                        &model),
          AMS_ERROR_OPTION, "option 'forms'", "did you mean 'quadratic'");
    FAILS(ams_model_fit(ctx, "formula_ensemble", dataset, options_of("solvers=,"), &model),
          AMS_ERROR_OPTION, "option 'solvers'", "gwo");
}
END_TEST

/* The file lists its 600 designs three times over, which gives the batches. */
START_TEST(crosses_the_real_replicates_of_the_crossed_barrels) {
    enum { DESIGNS = 600, ROWS = 3 * DESIGNS };
    const char *path = public_data_path("data/real/bear-crossed-barrel/Crossed barrel_dataset.csv");
    if (!path) {
        return;
    }
    double batch[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        batch[i] = floor((double)i / DESIGNS);
    }
    const ams_dataset *dataset = dataset_of(with_column(table_at(path), "batch", batch),
                                            "factors=n:t targets=toughness batch_column=batch");
    const ams_result *summary = summary_of(model_of("formula_ensemble", dataset, ""));
    ck_assert_uint_eq(ams_table_row_count(table_in(summary, "splits")), 9);
    double left_out = error_in(summary, "settings left out", "rmse");
    ck_assert_double_gt(left_out, error_in(summary, "best run, settings seen", "rmse"));
    ck_assert_double_lt(
        left_out,
        number_at(table_in(summary_of(model_of("linear", dataset, "")), "training"), 0, "rmse"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, keeps_the_best_attempt_of_each_of_the_nine_splits);
    tcase_add_test(tests, a_split_trains_on_one_batch_and_tests_on_another);
    tcase_add_loop_test(tests, weights_sum_to_one_and_may_be_negative, 0, 2);
    tcase_add_test(tests, the_printed_equations_give_the_predictions);
    tcase_add_loop_test(tests, each_run_draws_its_own_sample_and_the_best_is_reported, 0, 2);
    tcase_add_test(tests, the_left_out_error_does_not_flatter);
    tcase_add_loop_test(tests, takes_any_number_of_batches_and_folds_where_there_are_none, 0, 5);
    tcase_add_test(tests, folds_pass_over_a_form_that_nearly_interpolates);
    tcase_add_test(tests, refuses_an_unknown_form_or_solver);
    tcase_add_test(tests, crosses_the_real_replicates_of_the_crossed_barrels);
}
