#include "data/cross_batch.h"

/* The numbers of the batches that have rows, in rising order. */
typedef struct {
    size_t *numbers;
    size_t count;
} Batches;

static ams_status find_batches(Arena *arena, const Samples *samples, Batches *batches) {
    double *numbers = AMS_NEW(arena, samples->rows, double);
    batches->numbers = AMS_NEW(arena, samples->rows, size_t);
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0; i < samples->rows; i++) {
        numbers[i] = (double)samples->batch[i];
    }
    batches->count = ams_distinct_numbers(numbers, samples->rows);
    for (size_t b = 0; b < batches->count; b++) {
        batches->numbers[b] = (size_t)numbers[b];
    }
    return AMS_OK;
}

static ams_status split_one_to_one(Arena *arena, const Samples *samples, size_t *from, size_t to,
                                   BatchSplit *made) {
    Split trained;
    *made = (BatchSplit){.train_batches = from, .train_batch_count = 1, .test_batch = to};
    AMS_TRY(ams_split_at(arena, samples->batch, samples->rows, to, &made->split));
    AMS_TRY(ams_split_at(arena, samples->batch, samples->rows, *from, &trained));
    made->split.train = trained.test;
    made->split.train_count = trained.test_count;
    return AMS_OK;
}

static ams_status split_rest_to_one(Arena *arena, const Samples *samples, const Batches *batches,
                                    size_t to, BatchSplit *made) {
    *made = (BatchSplit){.train_batches = AMS_NEW(arena, batches->count, size_t), .test_batch = to};
    AMS_TRY(ams_split_at(arena, samples->batch, samples->rows, to, &made->split));
    for (size_t b = 0; b < batches->count; b++) {
        if (batches->numbers[b] != to) {
            made->train_batches[made->train_batch_count++] = batches->numbers[b];
        }
    }
    return AMS_OK;
}

static bool are_paired(size_t from, size_t to, size_t count) {
    return count <= AMS_MOST_BATCHES_FULLY_CROSSED ? to != from : to == (from + 1) % count;
}

ams_status ams_cross_batch(Arena *arena, const Samples *samples, CrossBatch *cross) {
    *cross = (CrossBatch){0};
    Batches batches = {0};
    AMS_TRY(samples->batch ? find_batches(arena, samples, &batches) : AMS_OK);
    size_t count = batches.count;
    cross->splits = AMS_NEW(arena, count * AMS_MOST_BATCHES_FULLY_CROSSED, BatchSplit);
    AMS_TRY(ams_arena_status(arena));
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++) {
            if (are_paired(from, to, count)) {
                AMS_TRY(split_one_to_one(arena, samples, &batches.numbers[from],
                                         batches.numbers[to], &cross->splits[cross->count++]));
            }
        }
    }
    /* Of two batches, the rest is the other one, which is listed already. */
    for (size_t to = count > 2 ? count : 0; to-- > 0;) {
        AMS_TRY(split_rest_to_one(arena, samples, &batches, batches.numbers[to],
                                  &cross->splits[cross->count++]));
    }
    return AMS_OK;
}
