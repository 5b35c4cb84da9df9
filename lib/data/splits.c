#include "data/splits.h"

#include <math.h>

/* Each setting's place in a random order that keeps equal patterns of gaps together. */
static size_t *shuffled_places(Arena *arena, const Samples *samples, Random random) {
    size_t *order = AMS_NEW(arena, samples->settings, size_t);
    size_t *places = AMS_NEW(arena, samples->settings, size_t);
    uint32_t *measured = AMS_NEW(arena, samples->settings, uint32_t);
    Ranked *ranked = AMS_NEW(arena, samples->settings, Ranked);
    if (arena->failed) {
        return NULL;
    }
    for (size_t i = 0; i < samples->rows; i++) {
        for (size_t t = 0; t < samples->targets; t++) {
            uint32_t present = !isnan(samples->y[i * samples->targets + t]);
            measured[samples->setting[i]] |= present << t % 32;
        }
    }
    ams_random_order(&random, order, samples->settings);
    for (size_t s = 0; s < samples->settings; s++) {
        ranked[s] = (Ranked){measured[order[s]], s};
    }
    ams_sort_ranked(ranked, samples->settings);
    for (size_t place = 0; place < samples->settings; place++) {
        places[order[ranked[place].index]] = place;
    }
    return places;
}

size_t *ams_deal_folds(Arena *arena, const Samples *samples, size_t folds, Random random) {
    size_t *fold = AMS_NEW(arena, samples->rows, size_t);
    const size_t *places = shuffled_places(arena, samples, random);
    for (size_t i = 0; places && i < samples->rows; i++) {
        fold[i] = places[samples->setting[i]] % folds;
    }
    return places ? fold : NULL;
}

size_t *ams_deal_holdout(Arena *arena, const Samples *samples, double share, Random random) {
    size_t total = samples->settings;
    size_t held = ams_max_size(1, ams_min_size((size_t)round(share * (double)total), total - 1));
    size_t *fold = ams_deal_folds(arena, samples, total, random);
    for (size_t i = 0; fold && i < samples->rows; i++) {
        fold[i] = (fold[i] + 1) * held / total == fold[i] * held / total; /* evenly spaced */
    }
    return fold;
}

ams_status ams_split_at(Arena *arena, const size_t *fold_of_row, size_t rows, size_t fold,
                        Split *split) {
    *split = (Split){AMS_NEW(arena, rows, size_t), AMS_NEW(arena, rows, size_t), 0, 0};
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0; i < rows; i++) {
        if (fold_of_row[i] == fold) {
            split->test[split->test_count++] = i;
        } else {
            split->train[split->train_count++] = i;
        }
    }
    return AMS_OK;
}
