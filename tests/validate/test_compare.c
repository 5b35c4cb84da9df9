#include "base/table.h"
#include "data/splits.h"
#include "stats/metrics.h"
#include "support/study.h"

#include <string.h>

START_TEST(metrics_agree_with_scikit_learn) {
    static const double PAIRS[][2] = {{3, 2.5}, {0.5, 0}, {2, 2}, {7, 8}, {NAN, 1}};
    static const double PEER[] = {0.6123724356957945, 0.5,   32.73809523809524,
                                  0.9353099730458221, 0.375, 0.0490263575494607}; /* 1.9.1 */
    Errors errors = {0};
    for (size_t i = 0; i < AMS_LENGTH(PAIRS); i++) {
        ams_errors_add(&errors, PAIRS[i][0], PAIRS[i][1]);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        NEAR(ams_errors_metric(&errors, metric), PEER[metric], 1e-13);
    }
}
END_TEST

/* Forty settings whose target is pure noise, each in three batches, with `scatter` between them. */
static ams_dataset *copied_noise(uint64_t seed, double scatter) {
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    Random between = ams_random_stream(seed, 1);
    ams_table_add_columns(table, "a b y spool");
    for (size_t spool = 0; spool < 3; spool++) {
        Random random = ams_random_stream(seed, 0);
        for (size_t setting = 0; setting < 40; setting++) {
            ams_table_put_number(table, ams_random_uniform(&random));
            ams_table_put_number(table, ams_random_uniform(&random));
            ams_table_put_number(table, 10 + ams_random_normal(&random) +
                                            scatter * ams_random_normal(&between));
            ams_table_put_count(table, spool + 1);
        }
    }
    return dataset_of(table, "factors=a,b targets=y batch_column=spool");
}

START_TEST(copied_noise_is_no_better_than_the_mean) {
    const char *options = _i % 2 ? "kinds=auto,extra_trees repeats=2 intervals=off"
                                 : "kinds=gp,gbr scheme=holdout intervals=off";
    const ams_result *result = comparison_of(copied_noise((uint64_t)_i, 0), options);
    const ams_table *scores = table_in(result, "scores");
    for (size_t row = 0; row < 2; row++) {
        ck_assert_double_lt(number_at(scores, row, "r2"), 0.1);
        ck_assert_str_eq(text_at(scores, row, "verdict"), "no better than the mean");
        ck_assert_str_eq(text_at(scores, row, "tested_on"), "new settings");
    }
    ck_assert(warning_of(result, "no_better_than_mean"));
}
END_TEST

START_TEST(leaving_batches_out_is_labelled_where_settings_were_seen) {
    const ams_result *result =
        comparison_of(copied_noise(1, 0.1), "kinds=extra_trees scheme=batch");
    const ams_table *scores = table_in(result, "scores");
    ck_assert_double_gt(number_at(scores, 0, "r2"), 0.9);
    ck_assert_str_eq(text_at(scores, 0, "tested_on"), "settings seen");
    ck_assert(strstr(warning_of(result, "settings_seen"), "40 of 40"));
    ck_assert_uint_eq(ams_table_row_count(table_in(result, "folds")), 3);
    NEAR(number_at(scores, 0, "noise_floor"), 0.1, 0.02);

    const ams_dataset *apart = dataset_of(simulated_table(30, 1, 1),
                                          "factors=speed,layer targets=cost batch_column=material");
    result = comparison_of(apart, "kinds=linear scheme=batch");
    ck_assert_str_eq(text_at(table_in(result, "scores"), 0, "tested_on"), "new settings");
    ck_assert_ptr_null(warning_of(result, "settings_seen"));
}
END_TEST

START_TEST(scores_are_those_of_the_left_out_predictions) {
    const ams_table *data = simulated_table(50, 1, 1);
    const ams_result *result = comparison_of(dataset_of(data, STUDY_COLUMNS), "kinds=ridge");
    const ams_table *scores = table_in(result, "scores");
    const ams_table *left_out = table_in(result, "out_of_fold");
    ck_assert_uint_eq(ams_table_row_count(left_out), (size_t)2 * 5 * 50); /* repeated, by default */
    double squares = 0;
    double inside = 0;
    for (size_t i = 0; i < 250; i++) {
        double measured = number_at(data, (size_t)number_at(left_out, i, "row") - 1, "strength");
        squares += ams_square(measured - number_at(left_out, i, "predicted"));
        inside +=
            number_at(left_out, i, "lo") <= measured && measured <= number_at(left_out, i, "hi");
    }
    NEAR(number_at(scores, 0, "rmse"), sqrt(squares / 250), 1e-12);
    NEAR(number_at(scores, 0, "coverage_pct"), 100 * inside / 250, 1e-9);
    NEAR(number_at(scores, 0, "coverage_pct"), 91, 5);
    const ams_table *folds = table_in(result, "folds");
    Moments by_fold =
        ams_moments_of(ams_table_numbers(folds, ams_table_find_column(folds, "mae")), 25, 1);
    NEAR(number_at(scores, 0, "mae_sd"), ams_moments_sd(&by_fold), 1e-12);
    NEAR(2 * number_at(table_in(result, "overall"), 0, "mape_pct"),
         number_at(scores, 0, "mape_pct") + number_at(scores, 1, "mape_pct"), 1e-12);
    ck_assert_str_eq(text_at(scores, 0, "verdict"), "good");
}
END_TEST

/* Scaling, tuning, blend weights or intervals learnt from every row would all let the change
 * through. */
START_TEST(a_measurement_has_no_say_in_its_own_prediction) {
    const ams_table *table = simulated_table(30, 1, 1);
    double changed[30];
    for (size_t i = 0; i < 30; i++) {
        changed[i] = number_at(table, i, "strength") + (i == 0 ? 500 : 0);
    }
    const char *options =
        ams_format(&job->scratch, "%s repeats=1",
                   (const char *[]){"kinds=auto", "kinds=ridge", "kinds=se_wdnn epochs=10",
                                    "kinds=ridge tune=tpe"}[_i]);
    table = with_column(table, "changed", changed);
    const ams_table *before =
        table_in(comparison_of(dataset_of(table, STUDY_FACTORS " targets=strength"), options),
                 "out_of_fold");
    const ams_table *after = table_in(
        comparison_of(dataset_of(table, STUDY_FACTORS " targets=changed"), options), "out_of_fold");
    size_t at = 0;
    while (number_at(before, at, "row") != 1) {
        at++;
    }
    ck_assert(number_at(after, at, "predicted") == number_at(before, at, "predicted"));
    ck_assert(number_at(after, at, "hi") == number_at(before, at, "hi"));
}
END_TEST

START_TEST(folds_keep_replicates_together_and_spread_a_sparse_target) {
    enum { SETTINGS = 40, ROWS = 100 };
    double x[ROWS], y[ROWS][2];
    for (size_t i = 0; i < ROWS; i++) {
        x[i] = (double)(i % SETTINGS);
        y[i][0] = 1;
        y[i][1] = i < 5 ? 1 : NAN;
    }
    Samples samples = {ROWS, 1, 2, .x = x, .y = &y[0][0]};
    OK(ams_samples_find_settings(&job->scratch, &samples));
    const size_t *fold =
        ams_deal_folds(&job->scratch, &samples, 5, ams_random_stream((uint64_t)_i, 0));
    const size_t *held =
        ams_deal_holdout(&job->scratch, &samples, 0.2, ams_random_stream((uint64_t)_i, 0));
    size_t sizes[5] = {0}, sparse[5] = {0}, kept = 0;
    for (size_t i = 0; i < ROWS; i++) {
        ck_assert(fold[i] == fold[i % SETTINGS] && held[i] == held[i % SETTINGS]);
        sizes[fold[i]] += i < SETTINGS;
        sparse[fold[i]] += i < 5;
        kept += i < SETTINGS && held[i] == 1;
    }
    for (size_t f = 0; f < 5; f++) {
        ck_assert(sizes[f] == 8 && sparse[f] == 1 && kept == 32);
    }
}
END_TEST

START_TEST(mape_with_a_zero_is_undefined_with_the_reason) {
    const ams_dataset *dataset =
        dataset_of(table_of("x,y\n1,0\n2,1\n3,2.2\n4,3\n5,4.1\n6,5\n"), "factors=x targets=y");
    const ams_result *result = comparison_of(dataset, "kinds=linear");
    ck_assert(isnan(number_at(table_in(result, "scores"), 0, "mape_pct")));
    ck_assert(isnan(number_at(table_in(result, "overall"), 0, "mape_pct")));
    ck_assert(strstr(warning_of(result, "mape_undefined"), "zero in 1 row"));
    ck_assert(warning_of(result, "too_few_for_interval"));
}
END_TEST

START_TEST(impossible_requests_are_explained) {
    const ams_dataset *three =
        dataset_of(table_of("x,y\n1,1\n2,2\n3,3\n3,4\n"), "factors=x targets=y");
    const ams_dataset *ten = dataset_of(simulated_table(10, 1, 1), STUDY_COLUMNS);
    ams_result *result = NULL;
    FAILS(ams_compare(ctx, three, NULL, &result), AMS_ERROR_DATA, "too few rows", "at least 4");
    FAILS(ams_compare(ctx, ten, options_of("folds=11"), &result), AMS_ERROR_DATA, "'folds'", "10");
    FAILS(ams_compare(ctx, ten, options_of("scheme=batch"), &result), AMS_ERROR_OPTION,
          "'batch_column'");
    FAILS(ams_compare(ctx, ten, options_of("holdout=0.3"), &result), AMS_ERROR_OPTION, "'scheme'");
    FAILS(ams_compare(ctx, ten, options_of("kinds=gp,rigde"), &result), AMS_ERROR_OPTION,
          "'ridge'");
    FAILS(ams_compare(ctx, ten, options_of("kinds=gp epochs=3"), &result), AMS_ERROR_OPTION,
          "'epochs'");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, metrics_agree_with_scikit_learn);
    tcase_add_loop_test(tests, copied_noise_is_no_better_than_the_mean, 0, 4);
    tcase_add_test(tests, leaving_batches_out_is_labelled_where_settings_were_seen);
    tcase_add_test(tests, scores_are_those_of_the_left_out_predictions);
    tcase_add_loop_test(tests, a_measurement_has_no_say_in_its_own_prediction, 0, 4);
    tcase_add_loop_test(tests, folds_keep_replicates_together_and_spread_a_sparse_target, 0, 5);
    tcase_add_test(tests, mape_with_a_zero_is_undefined_with_the_reason);
    tcase_add_test(tests, impossible_requests_are_explained);
}
