/* Grows one regression tree by weighted least squares. Forests and boosters differ only in the
 * targets and weights that they hand it. A category splits as one label against the others. */
#ifndef AMS_MODELS_TREE_GROWER_H
#define AMS_MODELS_TREE_GROWER_H

#include "models/tree/bins.h"
#include "models/tree/trees.h"

typedef struct {
    size_t depth;        /* 0 for no limit */
    double min_leaf;     /* the least weight in a leaf */
    double min_split;    /* the least weight in a node that is split */
    double factor_share; /* of the inputs, drawn afresh for each split */
    bool random_cuts;    /* try one random cut of each number, as extra trees do, instead of all */
    double penalty;      /* on the square of each leaf's value */
    double min_gain;     /* the least that a split must take off the penalised squared error */
} Growth;

#define AMS_OPTION_FACTOR_SHARE                                                                    \
    {                                                                                              \
        "factor_share", OPTION_NUMBER, "1", "The share of the factors tried at each split",        \
            .low = 0.001, .high = 1                                                                \
    }

/* The options behind the first four. The kind declares `depth`, whose default differs. */
extern const OptionSpec ams_growth_options[];
extern const OptionSpec ams_tuned_growth_options[]; /* the same, with ranges to search */
Growth ams_growth_from(const Config *config);

typedef struct Grower Grower;

/* Working memory for any number of trees on these bins; NULL if the arena fails. */
Grower *ams_grower_create(Arena *arena, const Bins *bins, Growth growth);

/* Rows of weight 0 are left out. Each leaf holds its mean target, shrunk by the penalty, times
 * `scale`. */
ams_status ams_grow_tree(Grower *grower, const double *targets, const double *weights, double scale,
                         Random *random, Arena *arena, Tree *tree);

#endif
