#include "support/harness.h"

#include <stdint.h>

START_TEST(memory_is_zeroed_and_aligned_after_a_rewind) {
    Arena *arena = &job->scratch;
    AMS_NEW(arena, 3, char);
    Arena mark = *arena;
    for (size_t count = 8; count < 100000; count *= 3) {
        double *values = AMS_NEW(arena, count, double);
        ck_assert_uint_eq((uintptr_t)values % 64, 0);
        ck_assert(values[0] == 0 && values[count - 1] == 0);
        values[0] = values[count - 1] = 1;
        ams_arena_rewind(arena, mark);
    }
}
END_TEST

START_TEST(an_overflowing_size_fails_and_is_remembered) {
    Arena arena = {0};
    Arena mark = arena;
    ck_assert_ptr_null(AMS_NEW(&arena, SIZE_MAX / 4, double));
    ams_arena_rewind(&arena, mark);
    ck_assert_int_eq(ams_arena_status(&arena), AMS_ERROR_MEMORY);
}
END_TEST

START_TEST(a_growing_array_keeps_its_items) {
    size_t *items = NULL;
    for (size_t count = 0; count < 1000; count++) {
        items = AMS_GROW(&job->scratch, items, count, size_t);
        items[count] = 7 * count;
    }
    for (size_t i = 0; i < 1000; i++) {
        ck_assert_uint_eq(items[i], 7 * i);
    }
}
END_TEST

START_TEST(a_callers_buffer_is_used_before_the_heap) {
    char buffer[256];
    Arena arena = ams_arena_over(buffer, sizeof buffer);
    ck_assert_ptr_eq(AMS_NEW(&arena, 100, char), buffer);
    ck_assert_ptr_null(arena.blocks);
    ck_assert_ptr_nonnull(AMS_NEW(&arena, 200, char));
    ck_assert_ptr_nonnull(arena.blocks);
    ams_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, memory_is_zeroed_and_aligned_after_a_rewind);
    tcase_add_test(tests, an_overflowing_size_fails_and_is_remembered);
    tcase_add_test(tests, a_growing_array_keeps_its_items);
    tcase_add_test(tests, a_callers_buffer_is_used_before_the_heap);
}
