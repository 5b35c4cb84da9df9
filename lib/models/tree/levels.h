/* Chooses the cut of each level of an oblivious tree. Nodes are numbered as in a heap: the root is
 * 1, and the children of n are 2n and 2n + 1. */
#ifndef AMS_MODELS_TREE_LEVELS_H
#define AMS_MODELS_TREE_LEVELS_H

#include "models/tree/level_scores.h"
#include "models/tree/oblivious.h"

/* Rows go right if their bin is one of `right_count` from `right_first`. */
typedef struct {
    size_t input;
    uint32_t right_first, right_count;
} Cut;

typedef struct {
    Cut cuts[AMS_MOST_OBLIVIOUS_DEPTH];
    size_t depth;
} Levels;

typedef struct LevelSearch LevelSearch;

ams_status ams_level_search_create(Arena *arena, const Bins *bins, ObliviousPlan plan,
                                   LevelSearch **search);

/* `of_row` has the sums of each row of the sequence alone. Each cut's score gets normal noise. */
void ams_levels_choose(LevelSearch *search, size_t sequence, const Sums *of_row, double noise,
                       Random *random, Levels *levels);

/* The leaf of each row of a sequence, until the next call. */
const uint32_t *ams_levels_leaves(LevelSearch *search, size_t sequence, const Levels *levels);

#endif
