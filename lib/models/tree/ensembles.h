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
    /* Of a booster whose loss is not the squared error: turns each residual into its Newton step,
     * and multiplies each weight by the loss's curvature. */
    void (*to_newton_steps)(double *residuals, double *weights, size_t rows);
    uint64_t seed;
} TreePlan;

/* From the options below and ams_growth_options, as far as the kind declares them. */
TreePlan ams_tree_plan_from(const Training *training);

#define AMS_OPTION_TREES(preset, range)                                                            \
    { "trees", OPTION_INTEGER, preset, "The number of trees", 1, 100000, .tuning = (range) }
#define AMS_OPTION_DEPTH(preset, range)                                                            \
    {                                                                                              \
        "depth", OPTION_INTEGER, preset, "The most splits from root to leaf; 0 for no limit", 0,   \
            1000, .tuning = (range)                                                                \
    }
#define AMS_OPTION_SHRINKAGE(preset, range)                                                        \
    {                                                                                              \
        "learning_rate", OPTION_NUMBER, preset,                                                    \
            "The share of each tree's correction that is kept", 1e-6, 1, .tuning = (range)         \
    }
#define AMS_OPTION_SUBSAMPLE(preset, range)                                                        \
    {                                                                                              \
        "subsample", OPTION_NUMBER, preset, "The share of the rows that each tree sees", 0.01, 1,  \
            .tuning = (range)                                                                      \
    }

/* Gives weight 1 to a share of the rows, at least one, and 0 to the others. */
void ams_draw_subsample(double share, Random *random, double *weights, size_t rows);

/* Each fits one target, and makes a Trees in `arena`. */
typedef ams_status (*TreeFitter)(Job *job, const Shape *shape, const Samples *samples,
                                 const TreePlan *plan, Arena *arena, void **trees);

ams_status ams_trees_average(Job *job, const Shape *shape, const Samples *samples,
                             const TreePlan *plan, Arena *arena, void **trees);
ams_status ams_trees_boost(Job *job, const Shape *shape, const Samples *samples,
                           const TreePlan *plan, Arena *arena, void **trees);

#endif
