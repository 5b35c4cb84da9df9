#include "optim/tpe.h"
#include "stats/moments.h"
#include "support/study.h"

#include <string.h>

enum { DIMENSIONS = 4, TRIALS = 60 };

/* A bowl away from the centre, which is deeper for the third of five choices. */
static double bowl(const double *point) {
    return ams_square(point[0] - 0.2) + ams_square(point[1] - 0.85) + ams_square(point[2] - 0.6) +
           0.1 * (floor(5 * point[3]) != 2);
}

/* With `remembers` off, the estimator never gets past its random start. */
static double best_found(uint64_t seed, bool remembers) {
    double points[TRIALS][DIMENSIONS], losses[TRIALS];
    Random random = ams_random_stream(seed, 0);
    for (size_t i = 0; i < TRIALS; i++) {
        History history = {DIMENSIONS, (size_t[]){0, 0, 0, 5}, &points[0][0], losses,
                           remembers ? i : 0};
        OK(ams_tpe_propose(&job->scratch, &history, &random, points[i]));
        losses[i] = i == 3 ? NAN : bowl(points[i]);
    }
    return ams_moments_of(losses, TRIALS, 1).low;
}

START_TEST(tpe_beats_random_search) {
    double tpe = 0, random = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        tpe += best_found(seed, true);
        random += best_found(seed, false);
    }
    ck_assert_double_lt(tpe, random / 3);
}
END_TEST

static ams_dataset *study_dataset(void) {
    return dataset_of(simulated_table(40, 1, 1), STUDY_COLUMNS);
}

START_TEST(a_grid_tries_every_point_and_the_model_is_the_best) {
    const char *fixed = "trees=30 subsample=1";
    const ams_model *model = model_of(
        "gbr", study_dataset(),
        ams_format(&job->scratch, "%s tune=grid ranges='depth=1 2; learning-rate=log 0.003..0.3'",
                   fixed));
    const ams_result *summary = summary_of(model);
    const ams_table *trials = table_in(summary, "trials");
    const ams_table *tuned = table_in(summary, "tuned");
    ck_assert(ams_table_row_count(trials) == 12 && ams_table_row_count(tuned) == 2 &&
              ams_table_column_count(tuned) == 4);
    for (size_t i = 0; i < 6; i++) {
        ck_assert(number_at(trials, i, "depth") == (i < 3 ? 1 : 2));
        NEAR(number_at(trials, i, "learning_rate"), 0.003 * pow(10, (double)(i % 3)), 1e-15);
        ck_assert_double_ge(number_at(trials, i, "score"), number_at(tuned, 0, "score"));
    }
    const ams_model *direct = model_of("gbr", study_dataset(),
                                       ams_format(&job->scratch, "%s depth=%g learning_rate=0.3",
                                                  fixed, number_at(tuned, 0, "depth")));
    ck_assert(number_at(table_in(summary, "training"), 0, "rmse") ==
              number_at(table_in(summary_of(direct), "training"), 0, "rmse"));

    ams_model *loaded = NULL;
    OK(ams_model_from_json(ctx, json_of(model), &loaded));
    ck_assert_str_eq(format_of(summary_of(KEEP(loaded, ams_model_free)), "csv", "trials"),
                     format_of(summary, "csv", "trials"));
}
END_TEST

START_TEST(every_declared_range_can_be_searched) {
    ams_result *described = NULL;
    OK(ams_describe(ctx, kind_name(_i), &described));
    const ams_table *options = table_in(KEEP(described, ams_result_free), "options");
    size_t declared = 0;
    for (size_t row = 0; row < ams_table_row_count(options); row++) {
        declared += *text_at(options, row, "tuning") != '\0';
    }
    const ams_dataset *dataset =
        dataset_of(simulated_table(12, 1, 1), STUDY_FACTORS " targets=cost");
    ams_model *model = NULL;
    ams_status status = ams_model_fit(ctx, kind_name(_i), dataset,
                                      options_of("tune=random trials=2 intervals=off"), &model);
    if (declared == 0) {
        FAILS(status, AMS_ERROR_OPTION, "no option left to search");
        return;
    }
    OK(status);
    ck_assert_uint_eq(
        ams_table_column_count(table_in(summary_of(KEEP(model, ams_model_free)), "tuned")),
        2 + declared);
}
END_TEST

START_TEST(a_search_repeats_nothing_and_is_the_same_on_any_thread_count) {
    const char *options =
        "tune=tpe trials=14 epochs=3 metric=mape ranges='hidden = 1..2 of 4..12 step 4'";
    ams_context_set_threads(ctx, 1);
    const ams_model *model = model_of("ffn", study_dataset(), options);
    ams_context_set_threads(ctx, 3);
    ck_assert(strcmp(json_of(model), json_of(model_of("ffn", study_dataset(), options))) == 0);
    const ams_table *trials = table_in(summary_of(model), "trials");
    ck_assert_uint_eq(ams_table_row_count(trials), 14);
    for (size_t i = 0; i < 14; i++) {
        ck_assert(
            strstr(" 4,4 4,8 4,12 8,4 8,8 8,12 12,4 12,8 12,12", text_at(trials, i, "hidden")));
    }
    model = model_of("ridge", study_dataset(), "tune=random ranges='alpha=1 2 3'");
    ck_assert_uint_eq(ams_table_row_count(table_in(summary_of(model), "trials")), 6);
}
END_TEST

START_TEST(a_trial_that_diverges_does_not_end_the_search) {
    const ams_result *summary =
        summary_of(model_of("ffn", study_dataset(),
                            "optimizer=sgd loss=mse hidden=8 activation=relu dropout=0 "
                            "batch_size=8 tune=grid ranges='learning_rate=10 0.01'"));
    ck_assert(isnan(number_at(table_in(summary, "trials"), 0, "score")));
    ck_assert(number_at(table_in(summary, "tuned"), 0, "learning_rate") == 0.01);
}
END_TEST

START_TEST(bad_searches_are_explained) {
    static const char *const CASES[][2] = {
        {"trials=5", "option 'tune'"},
        {"tune=tpe ranges='dept=1 2'", "'dept'"},
        {"tune=tpe ranges='depth'", "cannot read"},
        {"tune=tpe ranges='depth=5..1'", "values of 'depth'"},
        {"tune=tpe ranges='subsample=0.5..2'", "'subsample' must be"},
        {"tune=tpe depth=3 ranges='depth=1 2'", "keep one"},
        {"tune=grid trials=5", "over the limit of 5"},
    };
    ams_model *model = NULL;
    for (size_t i = 0; i < AMS_LENGTH(CASES); i++) {
        FAILS(ams_model_fit(ctx, "gbr", study_dataset(), options_of("%s", CASES[i][0]), &model),
              AMS_ERROR_OPTION, CASES[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, tpe_beats_random_search);
    tcase_add_test(tests, a_grid_tries_every_point_and_the_model_is_the_best);
    tcase_add_loop_test(tests, every_declared_range_can_be_searched, 0, kind_count());
    tcase_add_test(tests, a_search_repeats_nothing_and_is_the_same_on_any_thread_count);
    tcase_add_test(tests, a_trial_that_diverges_does_not_end_the_search);
    tcase_add_test(tests, bad_searches_are_explained);
}
