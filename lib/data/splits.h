/* Resampling. Folds are made of whole settings, so that replicates never straddle them. */
#ifndef AMS_DATA_SPLITS_H
#define AMS_DATA_SPLITS_H

#include "base/random.h"
#include "data/samples.h"

typedef struct {
    size_t *train, *test; /* rows */
    size_t train_count, test_count;
} Split;

/* Deals the settings to `folds` folds at random, and gives each row's fold. Settings that have the
 * same gaps are dealt together, so a sparse target is spread evenly too. NULL if the arena fails.
 */
size_t *ams_deal_folds(Arena *arena, const Samples *samples, size_t folds, Random random);

/* Gives each row fold 0 if its setting is among a random `share` held out, and else fold 1. At
 * least one setting goes each way. NULL if the arena fails. */
size_t *ams_deal_holdout(Arena *arena, const Samples *samples, double share, Random random);

/* Tests on the rows of one fold, and trains on the others. */
ams_status ams_split_at(Arena *arena, const size_t *fold_of_row, size_t rows, size_t fold,
                        Split *split);

#endif
