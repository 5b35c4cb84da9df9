/* Regularised second-order boosting, the method of XGBoost (Chen and Guestrin 2016). */
#include "models/tree/ensembles.h"

#include <math.h>

static const double LEAST_HUBER_PENALTY = 0.1;

static const OptionSpec OPTIONS[] = {
    AMS_OPTION_TREES("100", "100 300 500 800 1200"),
    AMS_OPTION_DEPTH("5", "3 5 7 9 11"),
    AMS_OPTION_SHRINKAGE("0.05", "0.001 0.01 0.05 0.1 0.2"),
    AMS_OPTION_SUBSAMPLE("0.5", "0.5 0.7 0.9 1"),
    {"penalty", OPTION_NUMBER, "1", "The penalty on the square of each leaf's value", .low = 0,
     .high = 1e9},
    {"min_gain", OPTION_NUMBER, "0",
     "The least that a split must take off the squared error, in variances of the target", .low = 0,
     .high = 1e9},
    {"min_leaf", OPTION_INTEGER, "1", "The least curvature in a leaf; with mse, each row has 1",
     .low = 1, .high = 1e9},
    AMS_OPTION_FACTOR_SHARE,
    {"loss", OPTION_CHOICE, "mse",
     "huber gives less weight to errors beyond a standard deviation of the target",
     .choices = "mse huber"},
    {0},
};

/* The pseudo-Huber loss s^(1/2), with s = 1 + r², has slope r s^(-1/2) and curvature s^(-3/2). */
static void to_huber_steps(double *residuals, double *weights, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        double s = 1 + ams_square(residuals[i]);
        residuals[i] *= s;
        weights[i] /= s * sqrt(s);
    }
}

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    const Config *config = training->config;
    TreePlan plan = ams_tree_plan_from(training);
    plan.growth.min_split = 2 * plan.growth.min_leaf;
    plan.growth.penalty = ams_config_number(config, "penalty");
    plan.growth.min_gain = ams_config_number(config, "min_gain");
    plan.to_newton_steps = ams_config_is(config, "loss", "huber") ? to_huber_steps : NULL;
    if (plan.to_newton_steps && plan.growth.penalty < LEAST_HUBER_PENALTY) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "the huber loss is flat far from the data, so its steps need a penalty; "
                        "raise option 'penalty' to %g or more",
                        LEAST_HUBER_PENALTY);
    }
    return ams_trees_boost(job, training->shape, &training->samples, &plan, arena, state);
}

const Learner ams_xgb_learner = {
    .kind = {"xgb", "XGBoost's method: boosting by Newton steps, with shrunken leaves",
             AMS_OPTION_TABLES(OPTIONS)},
    .inputs = INPUTS_UNIT,
    .fit = fit,
    .predict = ams_trees_predict,
    .archive = ams_trees_archive,
    .write_c = ams_trees_write_c,
};
