/* What the tested settings vouch for, and the region that keeps to it. */
#include "data/dataset.h"
#include "space/region.h"
#include "support/study.h"

typedef void (*RowMaker)(size_t row, Random *random, double *x);

static const ams_dataset *dataset_from(RowMaker make_row, size_t rows, uint64_t seed) {
    Random random = ams_random_stream(seed, 0);
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    ams_table_add_columns(table, "m a b c y");
    for (size_t row = 0; row < rows; row++) {
        double x[4] = {0};
        make_row(row, &random, x);
        ams_table_put_text(table, x[0] > 0 ? "steel" : "nickel");
        for (size_t j = 1; j < 4; j++) {
            ams_table_put_number(table, ams_number_round(x[j], 4));
        }
        ams_table_put_count(table, 10 + row % 7);
    }
    return dataset_of(table, "factors=m:c targets=y");
}

static bool holds(const ams_dataset *dataset, const double *setting) {
    return ams_support_holds(&dataset->space, &dataset->support, setting, 1);
}

static void scattered(size_t row, Random *random, double *x) {
    x[0] = (double)(row % 2);
    x[1] = 100 + 100 * ams_random_uniform(random);
    x[2] = (double)ams_random_below(random, 5);
    x[3] = exp(4 * ams_random_uniform(random));
}

START_TEST(evenly_spread_settings_seldom_seem_to_have_holes) {
    size_t alarms = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        alarms += dataset_from(scattered, 8 + seed, seed)->support.patch_count > 0;
    }
    ck_assert_uint_le(alarms, 3);
}
END_TEST

static void latin_square(size_t row, Random *random, double *x) {
    (void)random;
    size_t a = row / 5 % 5, b = row % 5;
    x[0] = (double)(row % 2);
    x[1] = (double)a;
    x[2] = (double)b;
    x[3] = (double)((a + b) % 5);
}

START_TEST(an_orthogonal_array_vouches_for_its_whole_box_and_no_more) {
    const ams_dataset *dataset = dataset_from(latin_square, 25, 0);
    for (size_t corner = 0; corner < 16; corner++) {
        ck_assert(holds(dataset, (double[]){corner & 1, corner & 2 ? 4 : 0, corner & 4 ? 4 : 0,
                                            corner & 8 ? 4 : 0}));
    }
    ck_assert(holds(dataset, (double[]){0, 0.5, 3.5, 1.5}) &&
              !holds(dataset, (double[]){0, 4.01, 1, 1}));
}
END_TEST

static void composite(size_t row, Random *random, double *x) {
    (void)random;
    for (size_t j = 0; j < 3; j++) {
        double axial = (row - 8) / 2 == j ? (row % 2 ? 1.68 : -1.68) : 0;
        x[1 + j] = row < 8 ? (row >> j & 1 ? 1 : -1) : axial;
    }
}

START_TEST(a_composite_design_vouches_for_its_ball_and_not_for_the_far_corners) {
    const ams_dataset *dataset = dataset_from(composite, 17, 0);
    ck_assert(holds(dataset, (double[]){0, 1.2, -1.2, 0}) &&
              holds(dataset, (double[]){0, 1.68, 1, 0}));
    ck_assert(!holds(dataset, (double[]){0, 1.68, -1.68, 0}));
}
END_TEST

/* The machine could not go as low as the design asked, so one axial run is almost on the cube. */
static void lopsided_composite(size_t row, Random *random, double *x) {
    composite(row, random, x);
    x[1] = fmax(x[1], -1.1);
}

START_TEST(uneven_levels_do_not_open_the_corners_of_a_composite_design) {
    const ams_dataset *dataset = dataset_from(lopsided_composite, 17, 0);
    ck_assert(holds(dataset, (double[]){0, -1.1, 1, 1}));
    ck_assert(!holds(dataset, (double[]){0, -1.1, 1.68, 1.68}));
}
END_TEST

static void one_at_a_time(size_t row, Random *random, double *x) {
    (void)random;
    x[1 + row / 2 % 3] = row == 6 ? 0 : row % 2 ? 1 : -1;
}

START_TEST(changing_one_factor_at_a_time_vouches_for_two_changes_and_not_three) {
    const ams_dataset *dataset = dataset_from(one_at_a_time, 7, 0);
    ck_assert(holds(dataset, (double[]){0, 1, -1, 0}) && !holds(dataset, (double[]){0, 1, -1, 1}));
}
END_TEST

/* Power a and speed b keep to a band of line energy, and the second metal stops at half the power.
 */
static void process_window(size_t row, Random *random, double *x) {
    x[0] = (double)(row % 2);
    x[1] = 20 * pow(row % 2 ? 10 : 20, ams_random_uniform(random));
    x[2] = x[1] * 2 * pow(3, ams_random_uniform(random));
    x[3] = 1 + ams_random_uniform(random);
}

START_TEST(no_step_escapes_a_band_of_ratios_or_a_materials_own_range) {
    const ams_dataset *dataset = dataset_from(process_window, 300, (uint64_t)_i);
    Random random = ams_random_stream(9, 0);
    size_t fresh = 0;
    for (size_t i = 0; i < dataset->samples.rows; i++) {
        ck_assert(holds(dataset, dataset->samples.x + 4 * i));
    }
    for (size_t i = 0; i < 2000; i++) {
        double x[4] = {(double)(i % 2), 20 * pow(20, ams_random_uniform(&random)),
                       40 * pow(60, ams_random_uniform(&random)), 1 + ams_random_uniform(&random)};
        ck_assert(!holds(dataset, x) ||
                  (x[2] > 1.6 * x[1] && x[2] < 7.5 * x[1] && x[1] < (i % 2 ? 230 : 420)));
        process_window(i, &random, x);
        fresh += holds(dataset, x);
    }
    ck_assert_uint_gt(fresh, 1800);
}
END_TEST

/* Three speeds for each of four powers, at three thicknesses: no hole is wider than a step. */
static void coarse_window(size_t row, Random *random, double *x) {
    (void)random;
    x[1] = 100 + 40 * (double)(row % 4);
    x[2] = 600 + 200 * (double)(row % 4 + row / 4 % 3);
    x[3] = (double)(row / 12 % 3);
}

START_TEST(a_coarse_band_does_not_vouch_for_the_corners_beside_it) {
    const ams_dataset *dataset = dataset_from(coarse_window, 36, 0);
    ck_assert(dataset->dependences.count == 0 && holds(dataset, (double[]){0, 170, 1100, 1}));
    ck_assert(!holds(dataset, (double[]){0, 220, 800, 1}) &&
              !holds(dataset, (double[]){0, 100, 1400, 1}));
}
END_TEST

START_TEST(many_random_factors_have_no_dependences) {
    enum { FACTORS = 60, ROWS = 70 };
    Random random = ams_random_stream((uint64_t)_i, 0);
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    for (size_t j = 0; j <= FACTORS; j++) {
        ams_table_add_column(table, "x%zu", j);
    }
    for (size_t cell = 0; cell < (size_t)ROWS * (FACTORS + 1); cell++) {
        ams_table_put_number(table, (double)(1 + ams_random_below(&random, 1000)) / 1000);
    }
    const ams_dataset *dataset = dataset_of(table, "factors=x0:x59 targets=x60");
    ck_assert(dataset->dependences.count == 0 && dataset->support.patch_count == 0);
}
END_TEST

START_TEST(ranges_are_rounded_to_short_numbers_within_them) {
    static const struct {
        double low, high, step, value, rounded;
    } CASES[] = {{190, 250, 0, 213.47, 213},     {0.1, 0.3, 0, 0.1537, 0.155},
                 {-1, 1, 0, -0.868, -0.85},      {18.76, 3400, 0.01, 1234.56, 1250},
                 {18.76, 3400, 0.01, 21.44, 21}, {1, 30, 1, 7.2, 7}};
    Factor range = ams_factor_range("x", CASES[_i].low, CASES[_i].high, CASES[_i].step);
    Factor rounded = ams_factor_rounded(&job->scratch, &range);
    ck_assert_double_eq(ams_factor_snap(&rounded, CASES[_i].value), CASES[_i].rounded);
    ck_assert(rounded.low >= range.low && rounded.high <= range.high && rounded.level_count >= 30);
}
END_TEST

/* A simplex lattice in quarters, for each of the two labels. */
static void lattice(size_t row, Random *random, double *x) {
    (void)random;
    x[0] = (double)(row % 2);
    size_t place = row / 2, a = 0;
    for (; place > 4 - a; a++) {
        place -= 5 - a;
    }
    x[1] = 25 * (double)a;
    x[2] = 25 * (double)place;
    x[3] = 100 - x[1] - x[2];
}

START_TEST(every_move_keeps_the_sum_of_a_mixture_found_in_the_data) {
    const ams_dataset *dataset = dataset_from(lattice, 30, 0);
    Space space = ams_space_copy(&job->scratch, &dataset->space);
    for (size_t j = 1; j < 4; j++) {
        space.factors[j] = ams_factor_range(space.factors[j].name, 0, 100, 0);
    }
    Precedent precedent = {
        {dataset->samples.x, 30}, &dataset->support, 1, dataset->dependences.mixture};
    Region region;
    Random random = ams_random_stream(0, 0);
    SettingList list = {AMS_NEW(&job->scratch, (size_t)4 * 200, double), 0};
    OK(ams_region_near(job, &space, &(Constraints){0}, precedent, &region));
    OK(ams_region_sample(job, &region, 200, &random, &list));
    ck_assert(dataset->dependences.count == 1 && dataset->warnings.count == 0 && list.count == 200);
    double mean = 0;
    for (double *x = list.x; x < list.x + 4 * list.count; x += 4) {
        mean += x[3] / 200;
        ck_assert(ams_region_nudge(&region, 0.05, &random, x) &&
                  ams_region_breed(&region, list.x, &random, x));
        ck_assert(x[1] + x[2] + x[3] == 100 && x[1] == round(x[1]) && x[2] == round(x[2]));
    }
    NEAR(mean, 33, 5);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, evenly_spread_settings_seldom_seem_to_have_holes);
    tcase_add_test(tests, an_orthogonal_array_vouches_for_its_whole_box_and_no_more);
    tcase_add_test(tests, a_composite_design_vouches_for_its_ball_and_not_for_the_far_corners);
    tcase_add_test(tests, uneven_levels_do_not_open_the_corners_of_a_composite_design);
    tcase_add_test(tests, changing_one_factor_at_a_time_vouches_for_two_changes_and_not_three);
    tcase_add_loop_test(tests, no_step_escapes_a_band_of_ratios_or_a_materials_own_range, 0, 3);
    tcase_add_test(tests, a_coarse_band_does_not_vouch_for_the_corners_beside_it);
    tcase_add_loop_test(tests, many_random_factors_have_no_dependences, 0, 3);
    tcase_add_loop_test(tests, ranges_are_rounded_to_short_numbers_within_them, 0, 6);
    tcase_add_test(tests, every_move_keeps_the_sum_of_a_mixture_found_in_the_data);
}
