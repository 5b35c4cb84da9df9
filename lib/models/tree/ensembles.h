/* The two ways of combining trees: averaging independent ones, and boosting. */
#ifndef AMS_MODELS_TREE_ENSEMBLES_H
#define AMS_MODELS_TREE_ENSEMBLES_H

#include "models/tree/grower.h"

typedef struct {
    size_t trees;
    Growth growth;
    bool bootstrap;       /* of an average: each tree sees rows drawn with replacement */
    double learning_rate; /* of a booster */
    double subsample;     /* of a booster: the share of the rows that each tree sees */
    uint64_t seed;
} TreePlan;

/* A kind's options `trees` and `depth`, and ams_growth_options. */
TreePlan ams_tree_plan_from(const Training *training);

#define AMS_OPTION_TREES(preset, range)                                                            \
    { "trees", OPTION_INTEGER, preset, "The number of trees", 1, 100000, .tuning = (range) }
#define AMS_OPTION_DEPTH(preset, range)                                                            \
    {                                                                                              \
        "depth", OPTION_INTEGER, preset, "The most splits from root to leaf; 0 for no limit", 0,   \
            1000, .tuning = (range)                                                                \
    }

/* Each fits one target, and makes a Trees in `arena`. */
typedef ams_status (*TreeFitter)(Job *job, const Shape *shape, const Samples *samples,
                                 const TreePlan *plan, Arena *arena, void **trees);

ams_status ams_trees_average(Job *job, const Shape *shape, const Samples *samples,
                             const TreePlan *plan, Arena *arena, void **trees);
ams_status ams_trees_boost(Job *job, const Shape *shape, const Samples *samples,
                           const TreePlan *plan, Arena *arena, void **trees);

#endif
