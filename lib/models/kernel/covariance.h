/* The covariance of the Gaussian processes, and its derivatives:
 *
 *     1 + signal * Matérn(all inputs, each with its own length)
 *
 * The additive form adds a Matérn kernel of each input alone, and a linear kernel. Two labels of a
 * category lie at distance 1. */
#ifndef AMS_MODELS_KERNEL_COVARIANCE_H
#define AMS_MODELS_KERNEL_COVARIANCE_H

#include "models/learner.h"

/* Settings laid out input by input, for the vector kernels. */
typedef struct {
    const Shape *shape;
    size_t count, stride;
    double *x; /* inputs x stride */
} Points;

ams_status ams_points_make(Arena *arena, const Shape *shape, const double *rows, size_t count,
                           Points *points);

/* Where each hyperparameter lies in an array of them. All are positive, and are fitted as logs. */
enum { HYPER_NOISE, HYPER_SIGNAL, HYPER_LENGTHS };

static inline size_t ams_hyper_shared_length(size_t inputs) {
    return HYPER_LENGTHS + inputs;
}

static inline size_t ams_hyper_linear(size_t inputs) {
    return HYPER_LENGTHS + inputs + 1;
}

static inline size_t ams_hyper_variances(size_t inputs) {
    return HYPER_LENGTHS + inputs + 2;
}

static inline size_t ams_hyper_count(size_t inputs, bool additive) {
    return additive ? ams_hyper_variances(inputs) + inputs : HYPER_LENGTHS + inputs;
}

typedef struct {
    const Points *points;
    bool additive;
    const double *hyper;
    double *squares, *value, *slope; /* working memory */
} Covariance;

ams_status ams_covariance_start(Arena *arena, const Points *points, bool additive,
                                const double *hyper, Covariance *covariance);

/* The covariance of the setting `at` with the points from `first` on. `out` needs room for
 * points->stride values. */
void ams_covariance_row(const Covariance *covariance, const double *at, size_t first, double *out);

/* The variance at a setting, before any data, and without noise. */
double ams_covariance_self(const Covariance *covariance, const double *at);

/* Adds to `gradient` the derivatives, by the log of each hyperparameter but the noise, of the sum
 * of `weights` times that row. The weights are padded with zeros to points->stride. */
void ams_covariance_add_gradient(const Covariance *covariance, const double *at, size_t first,
                                 const double *weights, double *gradient);

#endif
