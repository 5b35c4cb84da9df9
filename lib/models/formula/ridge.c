/* Ridge regression (Hoerl and Kennard 1970). */
#include "models/formula/least_squares.h"

static const OptionSpec OPTIONS[] = {
    {"alpha", OPTION_NUMBER, NULL,
     "The penalty on the squared slopes; by default, the best on settings left out", 0, 1e12,
     .tuning = "log 0.0001..1000"},
    {0},
};

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    double penalty = ams_config_number(training->config, "alpha");
    return ams_plane_fit(job, training->shape, &training->samples, penalty, arena, state);
}

const Learner ams_ridge_learner = {
    .kind = {"ridge", "A linear model with shrunken slopes; steady on very few rows",
             AMS_OPTION_TABLES(OPTIONS)},
    .fit = fit,
    AMS_PLANE_LEARNER,
};
