/* The coverage map, judged by neighbourhoods that are found by brute force. */
#include "support/harness.h"

enum { NEAR_COUNT = 10 };

static const char *const MAP[] = {"umap_1", "umap_2", "umap_3", NULL};

static const ams_table *embedding_of(const char *space, const ams_options *options) {
    ams_design *design = NULL;
    ams_result *result = NULL;
    OK(ams_design_new(ctx, NULL, table_of(space), options, &design));
    OK(ams_design_summary(ctx, KEEP(design, ams_design_free), &result));
    return ams_result_table(KEEP(result, ams_result_free), "embedding");
}

/* Every row, from the nearest to this one (itself) to the furthest. */
static Ranked *by_distance(const ams_table *table, size_t row, const char *const *columns) {
    size_t rows = ams_table_row_count(table);
    Ranked *order = AMS_NEW(&job->scratch, rows, Ranked);
    for (; *columns; columns++) {
        const double *values = ams_table_numbers(table, ams_table_find_column(table, *columns));
        for (size_t i = 0; i < rows; i++) {
            order[i] = (Ranked){order[i].key + ams_square(values[i] - values[row]), i};
        }
    }
    ams_sort_ranked(order, rows);
    return order;
}

/* Venna and Kaski's measure: 1 if the neighbours in one set of columns are neighbours in the other,
 * and about 0.5 if the two are unrelated. */
static double trustworthiness(const ams_table *table, const char *const *seen,
                              const char *const *truth) {
    size_t rows = ams_table_row_count(table);
    double excess = 0;
    double pairs = 0;
    for (size_t row = 0; row < rows; row += 20) {
        const Ranked *near = by_distance(table, row, seen);
        const Ranked *truly = by_distance(table, row, truth);
        for (size_t k = 1; k <= NEAR_COUNT; k++) {
            size_t rank = 0;
            while (truly[rank].index != near[k].index) {
                rank++;
            }
            excess += fmax(0, (double)rank - NEAR_COUNT);
            pairs++;
        }
    }
    return 1 - 2 * excess / (pairs * (2 * (double)rows - 3 * NEAR_COUNT - 1));
}

START_TEST(neighbours_stay_neighbours) {
    static const char *const FACTORS[] = {"a", "b", "c", "d", NULL};
    const ams_table *map =
        embedding_of("a,b,c,d\n0..1,0..1,0..1,0..1\n", options_of("runs=12 embedding=on"));
    ck_assert_uint_eq(ams_table_row_count(map), 3012);
    /* The map must beat the plain projection that drops one factor. */
    double straight = trustworthiness(map, FACTORS + 1, FACTORS);
    ck_assert_double_gt(trustworthiness(map, MAP, FACTORS), fmax(straight, 0.95));
    ck_assert_double_gt(trustworthiness(map, FACTORS, MAP), 0.95);
}
END_TEST

static const char GRID[] = "m,a,b\nPLA,1..8 step 1,1..8 step 1\nABS,,\nPETG,,\n";

START_TEST(categories_become_islands) {
    const ams_table *map = embedding_of(GRID, options_of("runs=9 embedding=on"));
    for (size_t row = 0; row < ams_table_row_count(map); row++) {
        const Ranked *near = by_distance(map, row, MAP);
        ck_assert_double_gt(near[1].key, 0);
        ck_assert_str_eq(text_at(map, near[NEAR_COUNT].index, "m"), text_at(map, row, "m"));
    }
}
END_TEST

START_TEST(each_allowed_setting_is_mapped_once_with_its_role) {
    ams_options *options = options_of("runs=9 embedding=on constraints='a + b <= 9'");
    OK(ams_options_set_table(ctx, options, "existing", table_of("m,a,b\nPLA,1,1\nABS,2,3\n")));
    const ams_table *map = embedding_of(GRID, options);
    ck_assert_uint_eq(ams_table_row_count(map), 108); /* 3 x (8 + 7 + ... + 1) */
    for (size_t row = 0; row < ams_table_row_count(map); row++) {
        ck_assert_double_le(number_at(map, row, "a") + number_at(map, row, "b"), 9);
        ck_assert_str_eq(text_at(map, row, "role"), row < 2    ? "existing"
                                                    : row < 11 ? "run"
                                                               : "space");
    }
}
END_TEST

static double last_place(size_t threads, int seed) {
    ams_context_set_threads(ctx, threads);
    return number_at(embedding_of(GRID, options_of("runs=9 embedding=on seed=%d", seed)), 191,
                     "umap_3");
}

START_TEST(the_seed_alone_fixes_the_map) {
    ck_assert(last_place(1, 5) == last_place(3, 5));
    ck_assert(last_place(1, 5) != last_place(1, 6));
}
END_TEST

START_TEST(a_tiny_space_is_mapped) {
    const ams_table *map = embedding_of("a\n1\n2\n", options_of("runs=2 embedding=on"));
    ck_assert_uint_eq(ams_table_row_count(map), 2);
    ck_assert(isfinite(by_distance(map, 0, MAP)[1].key));
}
END_TEST

START_TEST(a_plain_design_has_no_map) {
    ck_assert_ptr_null(embedding_of(GRID, options_of("runs=9")));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, neighbours_stay_neighbours);
    tcase_add_test(tests, categories_become_islands);
    tcase_add_test(tests, each_allowed_setting_is_mapped_once_with_its_role);
    tcase_add_test(tests, the_seed_alone_fixes_the_map);
    tcase_add_test(tests, a_tiny_space_is_mapped);
    tcase_add_test(tests, a_plain_design_has_no_map);
}
