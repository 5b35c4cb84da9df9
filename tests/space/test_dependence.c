#include "base/random.h"
#include "data/dataset.h"
#include "support/study.h"

typedef void (*RowMaker)(size_t row, Random *random, double *x);

/* Four factors a to d, and a target that is their sum. */
static const ams_dataset *dataset_from(RowMaker make_row, size_t rows, uint64_t seed) {
    Random random = ams_random_stream(seed, 0);
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    ams_table_add_columns(table, "a b c d y");
    for (size_t row = 0; row < rows; row++) {
        double x[4];
        for (size_t j = 0; j < 4; j++) {
            x[j] = round(100 + 200 * ams_random_uniform(&random)) / 10;
        }
        make_row(row, &random, x);
        for (size_t j = 0; j < 4; j++) {
            ams_table_put_number(table, x[j]);
        }
        ams_table_put_number(table, x[0] + x[1] + x[2] + x[3]);
    }
    return dataset_of(table, "factors=a:d targets=y");
}

static void independent(size_t row, Random *random, double *x) {
    (void)row;
    for (size_t j = 0; j < 3; j++) {
        x[j] = (double)ams_random_below(random, 2 + j * 2);
    }
}

START_TEST(independent_factors_raise_few_false_alarms) {
    size_t alarms = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        alarms += dataset_from(independent, 8 + seed % 50, seed)->dependences.count > 0;
    }
    ck_assert_uint_le(alarms, 2);
}
END_TEST

/* Column c is a function of a and b, three times over, as in an L27. */
static void orthogonal(size_t row, Random *random, double *x) {
    (void)random;
    size_t a = row / 9, b = row / 3 % 3;
    x[0] = (double)a;
    x[1] = (double)b;
    x[2] = (double)((a + b) % 3);
    x[3] = (double)(row % 3);
}

START_TEST(an_orthogonal_array_has_none_even_with_runs_lost) {
    ck_assert_uint_eq(dataset_from(orthogonal, 27, 0)->dependences.count, 0);
    ck_assert_uint_eq(dataset_from(orthogonal, 24, 0)->dependences.count, 0);
}
END_TEST

/* Each day has its own a, and its own weighed doses c for each b. A few are used twice. */
static void weighed(size_t row, Random *random, double *x) {
    (void)random;
    size_t dose = row - (row % 4 == 3);
    x[0] = floor((double)row / 40);
    x[1] = (double)(dose * 7 % 5);
    x[2] = 1 + 0.001 * (double)(dose * 37 % 121);
}

START_TEST(a_dose_that_recurs_within_a_day_fixes_nothing) {
    const Dependences *found = &dataset_from(weighed, 120, 0)->dependences;
    for (size_t i = 0; i < found->count; i++) {
        ck_assert_uint_eq(found->items[i].source_count, 1);
    }
}
END_TEST

static void looked_up(size_t row, Random *random, double *x) {
    (void)random;
    x[0] = (double)(row % 4);
    x[2] = (double[]){40, 60, 120, 40}[row % 4];
}

static void mixture(size_t row, Random *random, double *x) {
    (void)row, (void)random;
    x[3] = 100 - x[0] - x[1] - x[2];
}

static void energy_density(size_t row, Random *random, double *x) {
    (void)row, (void)random;
    x[3] = round(1e4 * x[0] / (x[1] * x[2])) / 10;
}

static void kept_apart(size_t row, Random *random, double *x) {
    (void)random;
    x[0] = (double)(row % 2);
    x[1] += 25 * x[0];
}

START_TEST(each_kind_is_found_and_recommendations_keep_to_it) {
    static const struct {
        RowMaker make_row;
        DependenceType type;
        size_t sources;
    } CASES[] = {{looked_up, DEPENDENCE_FIXED, 1},
                 {mixture, DEPENDENCE_LINEAR, 3},
                 {energy_density, DEPENDENCE_POWER, 3},
                 {kept_apart, DEPENDENCE_CONFINED, 1}};
    const ams_dataset *dataset = dataset_from(CASES[_i].make_row, 48, 1);
    ck_assert_uint_gt(dataset->dependences.count, 0);
    const Dependence *found = &dataset->dependences.items[0];
    ck_assert(found->type == CASES[_i].type && found->source_count == CASES[_i].sources);
    for (size_t row = 0; row < 48; row++) {
        ck_assert(ams_dependence_holds(&dataset->space, found, dataset->samples.x + 4 * row));
    }
    ams_result *result = NULL;
    OK(ams_optimize(ctx, model_of("ridge", dataset, ""), options_of("goals='max y' budget=2000"),
                    &result));
    const ams_table *best = table_in(KEEP(result, ams_result_free), "settings");
    for (size_t row = 0; row < 5; row++) {
        double a = number_at(best, row, "a"), b = number_at(best, row, "b"),
               c = number_at(best, row, "c"), d = number_at(best, row, "d");
        const bool keeps[] = {c == (double[]){40, 60, 120, 40}[(size_t)a % 4],
                              fabs(a + b + c + d - 100) < 1e-6,
                              fabs(1e3 * a / (b * c) / d - 1) < 0.01, (b > 32) == (a == 1)};
        ck_assert(keeps[_i]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, independent_factors_raise_few_false_alarms);
    tcase_add_test(tests, an_orthogonal_array_has_none_even_with_runs_lost);
    tcase_add_test(tests, a_dose_that_recurs_within_a_day_fixes_nothing);
    tcase_add_loop_test(tests, each_kind_is_found_and_recommendations_keep_to_it, 0, 4);
}
