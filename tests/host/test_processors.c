/* Whole fits with each set of vector kernels that this processor can run. The linker lets this
 * program choose the set. */
#include "host/tour.h"
#include "support/study.h"
#include "tensor/kernels.h"

static const Kernels *chosen;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes this name */
__typeof__(ams_kernels) __wrap_ams_kernels;

const Kernels *__wrap_ams_kernels(void) {
    return chosen;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void check_alike(const ams_result *actual, const ams_result *expected, double tolerance) {
    const ams_table *table = table_in(expected, "predictions");
    for (size_t row = 0; row < ams_table_row_count(table); row++) {
        NEAR(number_at(table_in(actual, "predictions"), row, "strength"),
             number_at(table, row, "strength"), tolerance);
    }
}

/* Strength is near 40. Rounding differs between the sets, and a search can magnify that. */
START_TEST(each_set_fits_and_predicts_as_the_fastest_does) {
    const char *kind = kind_name(_i);
    const ams_table *rows = simulated_table(37, 1, 1); /* which leaves every vector a remainder */
    const ams_dataset *dataset = dataset_of(rows, STUDY_COLUMNS);
    chosen = ams_kernels_at(0);
    const ams_model *model = model_of(kind, dataset, quick_options(kind));
    const ams_result *expected = predictions_of(model, rows, "");
    for (size_t set = 1; (chosen = ams_kernels_at(set)); set++) {
        check_alike(predictions_of(model, rows, ""), expected, 1e-4);
        check_alike(predictions_of(model_of(kind, dataset, quick_options(kind)), rows, ""),
                    expected, 0.01);
    }
}
END_TEST

START_TEST(networks_of_full_width_run_on_each_set) {
    static const char *const KINDS[] = {"ffn", "wdnn", "se_wdnn", "kan"};
    const ams_dataset *dataset = dataset_of(simulated_table(37, 1, 1), STUDY_COLUMNS);
    for (size_t set = 0; (chosen = ams_kernels_at(set)); set++) {
        const ams_model *model = model_of(KINDS[_i], dataset, "epochs=40 intervals=off");
        ck_assert_double_gt(number_at(table_in(summary_of(model), "training"), 0, "r2"), 0.7);
    }
}
END_TEST

/* The other tests use the first set. */
START_TEST(every_call_runs_on_each_other_set) {
    const Tourist tourist = {.skips_showing = true};
    for (size_t set = 1; (chosen = ams_kernels_at(set)); set++) {
        visit_as_planned(&tourist, stop_at(_i));
        visit_each_choice(&tourist, _i);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_set_fits_and_predicts_as_the_fastest_does, 0, kind_count());
    tcase_add_loop_test(tests, networks_of_full_width_run_on_each_set, 0, 4);
    tcase_add_loop_test(tests, every_call_runs_on_each_other_set, 0, stop_count());
}
