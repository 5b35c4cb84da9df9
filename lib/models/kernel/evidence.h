/* How well a Gaussian process's hyperparameters explain the data, and the search for the best.
 * Replicates enter exactly, as means with less noise plus their scatter about those means. */
#ifndef AMS_MODELS_KERNEL_EVIDENCE_H
#define AMS_MODELS_KERNEL_EVIDENCE_H

#include "models/kernel/covariance.h"

typedef struct {
    const Means *means;
    Points points;
    Covariance covariance;
    size_t hyper_count;
    double *hyper;
    double *prior_mean, *prior_sd; /* of the logs */
    double *matrix, *weights, *row;
} Evidence;

ams_status ams_evidence_start(Arena *arena, const Shape *shape, const Means *means, bool additive,
                              Evidence *evidence);

/* Minus the log posterior of the logs of the hyperparameters, less a constant, and its gradient.
 * INFINITY where the covariance cannot be factorised. */
double ams_evidence_loss(void *evidence, const double *logs, double *gradient);

/* Leaves the most probable hyperparameters in evidence->hyper. */
ams_status ams_evidence_maximise(Job *job, Evidence *evidence, double *loss);

/* Fills the lower triangle of `factor` with the Cholesky factor of the covariance of the means.
 * `row` has room for points->stride values. False if there is none. */
bool ams_factor_covariance(const Covariance *covariance, const double *x, const double *counts,
                           double *row, double *factor);

#endif
