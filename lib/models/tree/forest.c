/* Random forests (Breiman 2001). */
#include "models/tree/ensembles.h"

static const OptionSpec OPTIONS[] = {
    AMS_OPTION_TREES("200", "100 200 300 500"),
    AMS_OPTION_DEPTH("10", "0 10 20 30"),
    {"bootstrap", OPTION_SWITCH, "on", .help = "Grow each tree on rows drawn with replacement"},
    {0},
};

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    TreePlan plan = ams_tree_plan_from(training);
    plan.bootstrap = ams_config_switch(training->config, "bootstrap");
    return ams_trees_average(job, training->shape, &training->samples, &plan, arena, state);
}

const Learner ams_forest_learner = {
    .kind = {"forest", "Random forest: the mean of trees grown on resampled rows",
             AMS_OPTION_TABLES(OPTIONS, ams_tuned_growth_options)},
    .inputs = INPUTS_UNIT,
    .fit = fit,
    .predict = ams_trees_predict,
    .archive = ams_trees_archive,
    .write_c = ams_trees_write_c,
};
