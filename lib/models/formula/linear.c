/* Ordinary least squares. */
#include "models/formula/least_squares.h"

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    return ams_plane_fit(job, training->shape, &training->samples, 0, arena, state);
}

const Learner ams_linear_learner = {
    .kind = {"linear", "Least squares: a slope for each number, and a step for each label", NULL},
    .fit = fit,
    AMS_PLANE_LEARNER,
};
