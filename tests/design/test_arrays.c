#include "design/arrays/arrays.h"
#include "support/harness.h"

static void check_orthogonal(const Array *array) {
    for (size_t a = 0; a < array->count; a++) {
        for (size_t b = 0; b < a; b++) {
            const ArrayColumn *first = &array->columns[a];
            const ArrayColumn *second = &array->columns[b];
            size_t counts[81] = {0};
            size_t most = 0;
            for (size_t run = 0; run < array->runs; run++) {
                size_t pair = first->cells[run] * second->levels + second->cells[run];
                most = ams_max_size(most, ++counts[pair]);
            }
            ck_assert_uint_eq(most * first->levels * second->levels, array->runs);
        }
    }
}

START_TEST(every_pair_of_columns_has_every_pair_of_levels_equally_often) {
    Text names = {.arena = &job->scratch};
    Array array = ams_array_at(&job->scratch, 0);
    for (size_t index = 1; array.runs > 0; array = ams_array_at(&job->scratch, index++)) {
        ams_text_add_item(&names, " ", "%s", ams_array_name(&job->scratch, &array));
        for (size_t more = 0; more < 50; more += 1 + more) {
            Array split = ams_array_split(&job->scratch, array, array.count + more);
            check_orthogonal(&split);
        }
    }
    ck_assert_str_eq(ams_text_string(&names),
                     "L4 (2^3) L8 (2^7) L8 (4^1 2^4) L9 (3^4) L12 (2^11) L16 (2^15) L16 (4^5) "
                     "L18 (2^1 3^7) L18 (6^1 3^6) L25 (5^6) L27 (3^13) L27 (9^1 3^9) L32 (2^31) "
                     "L32 (2^1 4^9) L32 (8^1 4^8) L36 (2^11 3^12) L36 (4^1 3^13) L49 (7^8) "
                     "L64 (2^63) L64 (4^21) L64 (8^9) L81 (3^40) L81 (9^10)");
}
END_TEST

/* So the interaction of columns a and b lies in column a xor b, as in Taguchi's tables. */
START_TEST(two_level_columns_have_the_customary_numbers) {
    Array array = ams_array_regular(&job->scratch, 2, 4);
    for (size_t a = 1; a < 16; a++) {
        for (size_t b = 1; b < a; b++) {
            for (size_t run = 0; run < 16; run++) {
                ck_assert_int_eq(array.columns[a - 1].cells[run] ^ array.columns[b - 1].cells[run],
                                 array.columns[(a ^ b) - 1].cells[run]);
            }
        }
    }
}
END_TEST

/* The sets of `size` factors whose product is the same in every run, found by trying them all. */
static size_t count_words(const Fraction *fraction, int size) {
    size_t words = 0;
    for (unsigned set = 1; set < 1U << fraction->columns.count; set++) {
        size_t odd_runs = __builtin_popcount(set) != size;
        for (size_t run = 0; odd_runs == 0 && run < fraction->array.runs; run++) {
            for (size_t k = 0; k < fraction->columns.count; k++) {
                odd_runs ^=
                    set >> k & fraction->array.columns[fraction->columns.indices[k]].cells[run];
            }
        }
        words += odd_runs == 0;
    }
    return words;
}

/* Factors, runs, resolution and shortest words of the known designs of minimum aberration. */
static const size_t BEST_FRACTIONS[][4] = {
    {3, 4, 3, 1},  {4, 8, 4, 1},   {5, 8, 3, 2},    {7, 8, 3, 7},    {5, 16, 5, 1},
    {6, 16, 4, 3}, {8, 16, 4, 14}, {9, 16, 3, 4},   {11, 16, 3, 12}, {6, 32, 6, 1},
    {7, 32, 4, 1}, {9, 32, 4, 6},  {10, 32, 4, 10}, {11, 32, 4, 25}, {16, 32, 4, 140},
    {8, 64, 5, 2}, {9, 64, 4, 1},  {11, 64, 4, 4},  {9, 128, 6, 3},  {11, 128, 5, 6},
};

START_TEST(fractions_have_the_least_aberration) {
    const size_t *best = BEST_FRACTIONS[_i];
    Fraction fraction;
    OK(ams_fraction_of_size(job, 2, best[0], best[1], &fraction));
    ck_assert_uint_eq(fraction.resolution, best[2]);
    ck_assert_uint_eq(count_words(&fraction, (int)best[2] - 1), 0);
    ck_assert_uint_eq(count_words(&fraction, (int)best[2]), best[3]);
}
END_TEST

START_TEST(a_resolution_gets_the_smallest_fraction) {
    static const size_t CASES[][4] = {{2, 4, 5, 16},   {2, 7, 5, 64}, {2, 32, 4, 64},
                                      {2, 12, 5, 256}, {3, 4, 4, 27}, {3, 5, 5, 81}};
    for (size_t i = 0; i < AMS_LENGTH(CASES); i++) {
        Fraction fraction;
        OK(ams_fraction_of_resolution(job, CASES[i][0], CASES[i][1], CASES[i][2], &fraction));
        ck_assert_uint_eq(fraction.array.runs, CASES[i][3]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_pair_of_columns_has_every_pair_of_levels_equally_often);
    tcase_add_test(tests, two_level_columns_have_the_customary_numbers);
    tcase_add_loop_test(tests, fractions_have_the_least_aberration, 0, AMS_LENGTH(BEST_FRACTIONS));
    tcase_add_test(tests, a_resolution_gets_the_smallest_fraction);
}
