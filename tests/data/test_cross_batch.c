#include "data/cross_batch.h"
#include "support/harness.h"

static CrossBatch crossed(size_t *batch, size_t rows) {
    CrossBatch cross;
    OK(ams_cross_batch(&job->scratch, &(Samples){.rows = rows, .batch = batch}, &cross));
    return cross;
}

/* As "0>1 0+1>2". */
static const char *listing(CrossBatch cross) {
    Text text = {.arena = &job->scratch};
    for (size_t s = 0; s < cross.count; s++) {
        const BatchSplit *split = &cross.splits[s];
        for (size_t b = 0; b < split->train_batch_count; b++) {
            ams_text_add_item(&text, b == 0 ? " " : "+", "%zu", split->train_batches[b]);
        }
        ams_text_add(&text, ">%zu", split->test_batch);
    }
    return ams_text_string(&text);
}

START_TEST(three_batches_give_the_nine_splits_of_the_paper) {
    ck_assert_str_eq(listing(crossed((size_t[]){3, 1, 2, 1, 2, 3}, 6)),
                     "1>2 1>3 2>1 2>3 3>1 3>2 1+2>3 1+3>2 2+3>1");
}
END_TEST

START_TEST(two_batches_give_two_splits_and_fewer_give_none) {
    ck_assert_str_eq(listing(crossed((size_t[]){7, 0, 7}, 3)), "0>7 7>0");
    ck_assert_uint_eq(crossed((size_t[]){4, 4}, 2).count, 0);
    ck_assert_uint_eq(crossed(NULL, 5).count, 0);
}
END_TEST

static void check_rows(const size_t *batch, size_t rows, const BatchSplit *made) {
    size_t trained = 0;
    size_t tested = 0;
    for (size_t i = 0; i < rows; i++) {
        for (size_t b = 0; b < made->train_batch_count; b++) {
            ck_assert_uint_ne(made->train_batches[b], made->test_batch);
            if (batch[i] == made->train_batches[b]) {
                ck_assert_uint_eq(made->split.train[trained++], i);
            }
        }
        if (batch[i] == made->test_batch) {
            ck_assert_uint_eq(made->split.test[tested++], i);
        }
    }
    ck_assert(trained > 0 && trained == made->split.train_count);
    ck_assert(tested > 0 && tested == made->split.test_count);
}

START_TEST(any_number_of_batches_is_split_by_whole_batches) {
    enum { ROWS = 60 };
    size_t count = (size_t)_i;
    size_t batch[ROWS];
    Random random = ams_random_stream(1, count);
    for (size_t i = 0; i < ROWS; i++) {
        batch[i] = 2 * (i < count ? i : ams_random_below(&random, count)); /* no odd numbers */
    }
    CrossBatch cross = crossed(batch, ROWS);
    ck_assert_uint_eq(cross.count, count <= 5 ? count * count : 2 * count);
    for (size_t s = 0; s < cross.count; s++) {
        check_rows(batch, ROWS, &cross.splits[s]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, three_batches_give_the_nine_splits_of_the_paper);
    tcase_add_test(tests, two_batches_give_two_splits_and_fewer_give_none);
    tcase_add_loop_test(tests, any_number_of_batches_is_split_by_whole_batches, 3, 12);
}
