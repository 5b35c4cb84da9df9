/* Gradient-boosted regression trees (Friedman 2001). */
#include "models/tree/ensembles.h"

static const OptionSpec OPTIONS[] = {
    AMS_OPTION_TREES("100", "50 100 200 500"),
    AMS_OPTION_DEPTH("3", "2 3 5 7"),
    AMS_OPTION_SHRINKAGE("0.1", "0.01 0.05 0.1 0.2"),
    AMS_OPTION_SUBSAMPLE("1", "0.5 0.7 0.9 1"),
    {0},
};

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    TreePlan plan = ams_tree_plan_from(training);
    return ams_trees_boost(job, training->shape, &training->samples, &plan, arena, state);
}

const Learner ams_gbr_learner = {
    .kind = {"gbr", "Gradient boosting: small trees, each correcting those before it",
             AMS_OPTION_TABLES(OPTIONS, ams_growth_options)},
    .inputs = INPUTS_UNIT,
    .fit = fit,
    .predict = ams_trees_predict,
    .archive = ams_trees_archive,
    .write_c = ams_trees_write_c,
};
