/* Extremely randomised trees (Geurts, Ernst and Wehenkel 2006). */
#include "models/tree/ensembles.h"

static const OptionSpec OPTIONS[] = {
    AMS_OPTION_TREES("200", "100 200 300 500"),
    AMS_OPTION_DEPTH("0", "0 10 20 30"),
    {0},
};

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    TreePlan plan = ams_tree_plan_from(training);
    plan.growth.random_cuts = true;
    return ams_trees_average(job, training->shape, &training->samples, &plan, arena, state);
}

const Learner ams_extra_trees_learner = {
    .kind = {"extra_trees", "The mean of trees that cut at random; smoother than a forest",
             AMS_OPTION_TABLES(OPTIONS, ams_tuned_growth_options)},
    .inputs = INPUTS_UNIT,
    .fit = fit,
    .predict = ams_trees_predict,
    .archive = ams_trees_archive,
    .write_c = ams_trees_write_c,
};
