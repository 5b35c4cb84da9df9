/* Oblivious trees, which make one cut across each whole level, chosen by ordered boosting
 * (Prokhorenkova et al. 2018, Algorithm 2).
 *
 * A sequence is the training rows in one random order. It has supporting models, each fitted to a
 * prefix of it, and a cut is judged by how well each model's next step fits the rows that follow
 * its prefix. No row is thus judged by a model that has seen it. The prefixes are 1/16, 1/8, 1/4
 * and 1/2 of the rows, and the four models are the lanes of one vector. */
#ifndef AMS_MODELS_TREE_OBLIVIOUS_H
#define AMS_MODELS_TREE_OBLIVIOUS_H

#include "models/tree/bins.h"
#include "models/tree/trees.h"

enum { AMS_MOST_OBLIVIOUS_DEPTH = 16 };

typedef struct {
    size_t rows, sequences; /* the bins hold the rows of each sequence in turn */
    size_t depth;
    double penalty, learning_rate;
    bool ordered; /* else one model is fitted to all rows and judged on them: plain boosting */
} ObliviousPlan;

typedef struct ObliviousGrower ObliviousGrower;

/* `y` has a target for each row of the bins. The last sequence chooses no cuts, but gives the
 * leaves their values. */
ams_status ams_oblivious_create(Arena *arena, const Bins *bins, const double *y, ObliviousPlan plan,
                                ObliviousGrower **grower);

/* Grows the next tree. `weights` say which places of a sequence judge the cuts, and `noise` is the
 * deviation of what is added to each cut's score, in units of a typical residual. */
ams_status ams_oblivious_grow(ObliviousGrower *grower, const double *weights, double noise,
                              Random *random, Arena *arena, Tree *tree);

#endif
