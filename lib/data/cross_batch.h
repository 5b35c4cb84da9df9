/* Cross-batch splits: each batch predicts each other one, and then each is predicted by all the
 * rest. Three batches give the nine splits of the Izod paper's Table 3, in its order. */
#ifndef AMS_DATA_CROSS_BATCH_H
#define AMS_DATA_CROSS_BATCH_H

#include "data/splits.h"

/* With more batches than this, a batch alone predicts only the next one, so that n batches give
 * 2n splits and not n². */
enum { AMS_MOST_BATCHES_FULLY_CROSSED = 5 };

/* Batches are given by their numbers in Samples.batch. */
typedef struct {
    Split split;
    size_t *train_batches; /* in rising order */
    size_t train_batch_count;
    size_t test_batch;
} BatchSplit;

typedef struct {
    BatchSplit *splits;
    size_t count; /* 0 without two batches that have rows */
} CrossBatch;

ams_status ams_cross_batch(Arena *arena, const Samples *samples, CrossBatch *cross);

#endif
