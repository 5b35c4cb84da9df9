/* Extreme numbers in every table and every option: a clear error, or a result that makes sense. */
#include "base/table.h"
#include "host/tour.h"
#include "support/study.h"

#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <string.h>

/* A call that an option makes enormous is cancelled once it is under way. */
enum { PATIENCE = 300 };
static atomic_long checks_left = LONG_MAX;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
__typeof__(ams_job_poll) __real_ams_job_poll, __wrap_ams_job_poll;
__typeof__(ams_job_progress) __real_ams_job_progress, __wrap_ams_job_progress;

static void lose_patience(void) {
    checks_left = PATIENCE;
}

static void count_check(void) {
    if (--checks_left == 0) {
        ams_context_cancel(ctx);
    }
}

ams_status __wrap_ams_job_poll(Job *polled) {
    count_check();
    return __real_ams_job_poll(polled);
}

ams_status __wrap_ams_job_progress(Job *polled, double done) {
    count_check();
    return __real_ams_job_progress(polled, done);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const char *ordeal = "";

/* These may refuse an extreme, as any with options may. The others must show or store anything. */
static const char TAKERS_OF_ROWS[] = "ams_model_eval|ams_explainer_run|ams_table_add_numbers";

static void insist(bool holds, const Request *request, const char *fault, const char *detail) {
    if (!holds) {
        ck_abort_msg("%s: %s%s: %.200s", ordeal, request->label, fault, detail);
    }
}

static void check_words(const Request *request, const char *text) {
    static const char *const WORDS[] = {"nan", "inf"};
    for (size_t i = 0; text && i < AMS_LENGTH(WORDS); i++) {
        for (const char *at = text; (at = strstr(at, WORDS[i])); at++) {
            insist((at > text && isalpha((unsigned char)at[-1])) || isalpha((unsigned char)at[3]),
                   request, "prints what is no number", at - text > 60 ? at - 60 : text);
        }
    }
}

/* A table holds an overflow as an empty cell, so these must have none. */
static void check_filled(const Request *request, const ams_result *result) {
    static const char *const FILLED[][2] = {
        {"predictions", "strength"}, {"training", "rmse"},     {"shap", "base"},
        {"shap", "speed"},           {"settings", "strength"}, {"runs", "speed"},
        {"responses", "mean"},       {"anova_mean", "seq_ss"}, {"specimens", "uts_mpa"},
    };
    for (size_t i = 0; i < AMS_LENGTH(FILLED); i++) {
        const ams_table *table = ams_result_table(result, FILLED[i][0]);
        size_t column = ams_table_find_column(table, FILLED[i][1]);
        for (size_t row = 0; column != AMS_NOT_FOUND && row < ams_table_row_count(table); row++) {
            insist(!ams_table_is_empty_cell(table, row, column), request, "leaves a gap in",
                   FILLED[i][0]);
        }
    }
}

static void check_sense(const Request *request, const Outcome *outcome) {
    checks_left = LONG_MAX;
    const Function *function = request->function;
    bool is_json = strcmp(function->name, "ams_model_to_json") == 0; /* base64 holds any word */
    bool may_refuse = function->action || ams_is_one_of(function->name, TAKERS_OF_ROWS);
    insist(outcome->status == AMS_OK || outcome->status == AMS_ERROR_CANCELLED ||
               (may_refuse && outcome->status != AMS_ERROR_MEMORY),
           request, "fails", outcome->message);
    insist(outcome->status != AMS_OK || (isfinite(outcome->y[0]) && isfinite(outcome->y[1])),
           request, "predicts what is no number", "");
    check_words(request, is_json ? NULL : outcome->made.text);
    check_words(request, outcome->message);
    check_filled(request, outcome->made.result);
}

typedef struct {
    const char *name;
    double scale;  /* of the whole column */
    double second; /* the value of its second cell, unless 0 */
    size_t rows;   /* that the table is cut to, plus one; 0 leaves it whole */
} Distortion;

static const Distortion DISTORTIONS[] = {
    {"one greatest", 1, .second = DBL_MAX},
    {"one lowest", 1, .second = -DBL_MAX},
    {"one huge", 1, .second = 1e100},
    {"one tiny", 1, .second = 1e-100},
    {"one least", 1, .second = DBL_TRUE_MIN},
    {"all enormous", .scale = 1e300},
    {"all huge", .scale = -1e97},
    {"all tiny", .scale = 1e-99},
    {"all minute", .scale = 1e-308},
    {"all zero", .scale = 0},
    {"all empty", .scale = NAN},
    {"one row", 1, .rows = 2},
    {"no rows", 1, .rows = 1},
};

/* What is distorted: a factor or a target of the results, or every number of any other table. */
static const char *const VICTIMS[] = {"speed", "strength", NULL};

static Distortion distortion;
static const char *victim;
static bool was_distorted;

static void distort(ams_table *table) {
    bool holds_results = ams_table_find_column(table, "cost") != AMS_NOT_FOUND;
    for (size_t j = 0; holds_results == (victim != NULL) && j < table->column_count; j++) {
        Column *column = &table->columns[j];
        if (victim ? strcmp(column->name, victim) != 0 : column->label_count > 0) {
            continue;
        }
        for (size_t row = 0; row < table->rows; row++) {
            bool is_set = row == 1 && distortion.second != 0;
            column->numbers[row] =
                is_set ? distortion.second : column->numbers[row] * distortion.scale;
            column->texts[row] = NULL;
        }
        table->rows = distortion.rows ? distortion.rows - 1 : table->rows;
        was_distorted = true;
    }
}

static void note_inputs(ams_table *table) {
    distort(KEEP(ams_table_copy(table), ams_table_free));
}

static bool stop_reads_victim(Stop stop) {
    was_distorted = false;
    visit(&(Tourist){.distort = note_inputs, .skips_showing = true}, stop);
    return was_distorted;
}

START_TEST(extreme_cells_give_an_error_or_sense) {
    for (size_t v = 0; v < AMS_LENGTH(VICTIMS); v++) {
        victim = VICTIMS[v];
        bool is_read = stop_reads_victim(stop_at(_i));
        for (size_t d = 0; is_read && d < AMS_LENGTH(DISTORTIONS); d++) {
            distortion = DISTORTIONS[d];
            ordeal =
                ams_format(&job->scratch, "%s in %s", distortion.name, victim ? victim : "a sheet");
            visit(&(Tourist){check_sense, .distort = distort}, stop_at(_i));
        }
    }
}
END_TEST

static void visit_far_places(const char *kind, const char *options) {
    static const double SPEEDS[] = {DBL_MAX, -DBL_MAX, 1e150, 1e40, -1e29, 1e15, DBL_TRUE_MIN};
    static const char *const USES[] = {"ams_model_eval", "ams_model_predict", "ams_explainer_run"};
    Handles in = {.table = simulated_table(1, 1, 1)};
    in.model = model_of(kind, dataset_of(simulated_table(12, 1, 1), STUDY_COLUMNS), options);
    OK(ams_explainer_new(ctx, in.model, NULL, &in.explainer));
    KEEP(in.explainer, ams_explainer_free);
    for (size_t i = 0; i < AMS_LENGTH(SPEEDS) * AMS_LENGTH(USES); i++) {
        const char *use = USES[i % AMS_LENGTH(USES)];
        in.table->columns[0].numbers[0] = SPEEDS[i / AMS_LENGTH(USES)];
        ordeal = ams_format(&job->scratch, "%s at %g", kind, SPEEDS[i / AMS_LENGTH(USES)]);
        Request request = {function_named(use), ctx, "rows", .in = in, .label = use};
        Outcome outcome = attempt(&request);
        check_contract(&request, &outcome);
        check_sense(&request, &outcome);
        release(&outcome.made);
    }
}

START_TEST(a_model_far_from_its_data_gives_an_error_or_numbers) {
    visit_far_places(kind_name(_i), quick_options(kind_name(_i)));
}
END_TEST

START_TEST(so_does_a_steep_one) {
    visit_far_places("formula", "form=quadratic");
    visit_far_places("formula", "form=exponential");
    visit_far_places("formula", "form=power");
    visit_far_places("svr", "kernel=polynomial");
    visit_far_places("gp", "transform=log");
}
END_TEST

static const ams_table *predicted_in_units(const char *kind, double factor_unit, double unit) {
    ams_table *table = simulated_table(12, 1, 1);
    for (size_t row = 0; row < table->rows; row++) {
        table->columns[ams_table_find_column(table, "speed")].numbers[row] *= factor_unit;
        table->columns[ams_table_find_column(table, "strength")].numbers[row] *= unit;
    }
    const ams_dataset *dataset = dataset_of(table, STUDY_FACTORS " targets=strength");
    ams_model *model = NULL;
    ams_status status =
        ams_model_fit(ctx, kind, dataset, options_of("%s", quick_options(kind)), &model);
    if (status != AMS_OK) { /* a formula is written in the user's units */
        FAILS(status, AMS_ERROR_DATA, "for a formula", "unit");
        return NULL;
    }
    return table_in(predictions_of(KEEP(model, ams_model_free), table, "level=0.8"), "predictions");
}

START_TEST(the_largest_and_smallest_units_change_no_prediction) {
    const ams_table *plain = predicted_in_units(kind_name(_i), 1, 1);
    for (int power = -320; power <= 320; power += 640) {
        double unit = ldexp(1, power);
        const ams_table *scaled = predicted_in_units(kind_name(_i), 1 / unit, unit);
        for (size_t row = 0; row < ams_table_row_count(scaled); row++) {
            NEAR(number_at(scaled, row, "strength") / unit, number_at(plain, row, "strength"),
                 0.01);
            NEAR(number_at(scaled, row, "strength_hi") / unit, number_at(plain, row, "strength_hi"),
                 0.01);
        }
    }
}
END_TEST

static void check_refused(int index, const OptionSpec *spec) {
    const char *values[] = {"nan",
                            "inf",
                            "-inf",
                            "1e308",
                            "-1e308",
                            ams_format(&job->scratch, "%g", spec->low - 1),
                            ams_format(&job->scratch, "%g", 2 * spec->high)};
    for (size_t i = 0; i < AMS_LENGTH(values); i++) {
        FAILS(visit(&(Tourist){0}, stop_with(stop_at(index), spec->name, values[i])),
              AMS_ERROR_OPTION, spec->name);
    }
}

static void visit_at_bound(int index, const OptionSpec *spec, double bound) {
    bool is_costly = spec->type == OPTION_INTEGER && bound > 10;
    visit(&(Tourist){check_sense, is_costly ? lose_patience : NULL, .skips_showing = is_costly},
          stop_with(stop_at(index), spec->name, ams_number_exact(bound).text));
}

START_TEST(a_numeric_option_works_at_its_bounds_and_is_refused_beyond) {
    for (const OptionSpec **specs = options_at(_i); *specs; specs++) {
        const OptionSpec *spec = *specs;
        if (spec->type == OPTION_INTEGER || spec->type == OPTION_NUMBER) {
            ordeal = spec->name;
            check_refused(_i, spec);
            visit_at_bound(_i, spec, spec->low);
            visit_at_bound(_i, spec, spec->high);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, extreme_cells_give_an_error_or_sense, 0, stop_count());
    tcase_add_loop_test(tests, a_model_far_from_its_data_gives_an_error_or_numbers, 0,
                        kind_count());
    tcase_add_test(tests, so_does_a_steep_one);
    tcase_add_loop_test(tests, the_largest_and_smallest_units_change_no_prediction, 0,
                        kind_count());
    tcase_add_loop_test(tests, a_numeric_option_works_at_its_bounds_and_is_refused_beyond, 0,
                        stop_count());
}
