/* Linear models by penalised least squares: what `linear` and `ridge` share. */
#ifndef AMS_MODELS_FORMULA_LEAST_SQUARES_H
#define AMS_MODELS_FORMULA_LEAST_SQUARES_H

#include "models/learner.h"

typedef struct {
    const Shape *shape;
    double intercept;
    double *slopes; /* one for each number, and one for each label */
} Plane;

/* Minimises the squared error plus `penalty` times the squared slopes, where a number's slope is
 * for each standard deviation of it. With 0, where the inputs leave the slopes open, it takes the
 * smallest. With NaN, it takes the penalty that best predicts each setting when that is left out.
 * Makes a Plane in `arena`. */
ams_status ams_plane_fit(Job *job, const Shape *shape, const Samples *samples, double penalty,
                         Arena *arena, void **plane);

/* These serve as a Learner's, for a state that is a Plane. */
ams_status ams_plane_predict(Job *job, const void *state, const double *x, size_t rows,
                             const Predicted *predicted);
void ams_plane_archive(Archive archive, const Shape *shape, void **state);
const char *ams_plane_write_c(CSource *source, const void *state);
void ams_plane_describe(Job *job, const void *state, const Legend *legend, ams_result *result);

#define AMS_PLANE_LEARNER                                                                          \
    .inputs = INPUTS_UNIT, .predict = ams_plane_predict, .archive = ams_plane_archive,             \
    .write_c = ams_plane_write_c, .describe = ams_plane_describe

#endif
