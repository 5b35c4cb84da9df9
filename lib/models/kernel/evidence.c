#include "models/kernel/evidence.h"

#include "optim/quasi_newton.h"
#include "tensor/linalg.h"

#include <math.h>
#include <string.h>

enum { MOST_EVALUATIONS = 150 };

static const double BOUND_IN_SDS = 6;
static const double LOSS_TOLERANCE = 0.02;

static void set_prior(Evidence *evidence, size_t first, size_t count, double mean, double sd) {
    for (size_t k = first; k < first + count; k++) {
        evidence->prior_mean[k] = mean;
        evidence->prior_sd[k] = sd;
    }
}

/* For inputs from 0 to 1 and a standardised target. Lengths grow with the number of inputs, as the
 * distances between settings do. */
static void set_priors(Evidence *evidence, size_t inputs, bool additive) {
    set_prior(evidence, HYPER_NOISE, 1, -3, 2);
    set_prior(evidence, HYPER_SIGNAL, 1, additive ? -0.7 : 0, 1.5);
    set_prior(evidence, HYPER_LENGTHS, inputs, log(0.5 * sqrt((double)inputs)), 1.2);
    if (additive) {
        set_prior(evidence, ams_hyper_shared_length(inputs), 1, -0.4, 0.8);
        set_prior(evidence, ams_hyper_linear(inputs), 1, -1.5, 2);
        set_prior(evidence, ams_hyper_variances(inputs), inputs, log(0.3 / (double)inputs), 2);
    }
}

ams_status ams_evidence_start(Arena *arena, const Shape *shape, const Means *means, bool additive,
                              Evidence *evidence) {
    size_t n = means->count;
    size_t count = ams_hyper_count(shape->inputs, additive);
    *evidence = (Evidence){.means = means,
                           .hyper_count = count,
                           .hyper = AMS_NEW(arena, count, double),
                           .prior_mean = AMS_NEW(arena, count, double),
                           .prior_sd = AMS_NEW(arena, count, double),
                           .matrix = AMS_NEW(arena, n * n, double),
                           .weights = AMS_NEW(arena, n, double)};
    AMS_TRY(ams_points_make(arena, shape, means->x, n, &evidence->points));
    evidence->row = AMS_NEW(arena, evidence->points.stride, double);
    AMS_TRY(ams_covariance_start(arena, &evidence->points, additive, evidence->hyper,
                                 &evidence->covariance));
    set_priors(evidence, shape->inputs, additive);
    return AMS_OK;
}

bool ams_factor_covariance(const Covariance *covariance, const double *x, const double *counts,
                           double *row, double *factor) {
    size_t n = covariance->points->count;
    for (size_t i = 0; i < n; i++) {
        ams_covariance_row(covariance, x + i * covariance->points->shape->inputs, i, row);
        row[0] += covariance->hyper[HYPER_NOISE] / counts[i];
        memcpy(factor + i * n + i, row, (n - i) * sizeof *row);
    }
    return ams_cholesky(factor, n);
}

/* Half the trace of (K⁻¹ - αα') dK, from the lower triangle (Rasmussen and Williams, Eq. 5.9). */
static void add_likelihood_gradient(Evidence *evidence, double *gradient) {
    const Means *means = evidence->means;
    size_t n = means->count;
    const double *alpha = evidence->weights;
    double *row = evidence->row;
    ams_cholesky_invert(evidence->matrix, n);
    for (size_t i = 0; i < n; i++) {
        const double *inverse = evidence->matrix + i * n;
        for (size_t k = i; k < n; k++) {
            row[k - i] = inverse[k] - alpha[i] * alpha[k];
        }
        memset(row + n - i, 0, (evidence->points.stride - n) * sizeof *row);
        row[0] /= 2;
        gradient[HYPER_NOISE] += row[0] * evidence->hyper[HYPER_NOISE] / means->counts[i];
        ams_covariance_add_gradient(
            &evidence->covariance, means->x + i * evidence->points.shape->inputs, i, row, gradient);
    }
}

double ams_evidence_loss(void *data, const double *logs, double *gradient) {
    Evidence *evidence = data;
    const Means *means = evidence->means;
    size_t n = means->count;
    double loss = 0;
    for (size_t k = 0; k < evidence->hyper_count; k++) {
        double z = (logs[k] - evidence->prior_mean[k]) / evidence->prior_sd[k];
        evidence->hyper[k] = exp(logs[k]);
        loss += z * z / 2;
        gradient[k] = z / evidence->prior_sd[k];
    }
    if (!ams_factor_covariance(&evidence->covariance, means->x, means->counts, evidence->row,
                               evidence->matrix)) {
        return INFINITY;
    }
    memcpy(evidence->weights, means->y, n * sizeof(double));
    ams_cholesky_solve(evidence->matrix, n, evidence->weights);
    double repeats = 0;
    for (size_t i = 0; i < n; i++) {
        loss += means->y[i] * evidence->weights[i] / 2 + log(evidence->matrix[i * n + i]);
        repeats += means->counts[i] - 1;
    }
    double scatter = means->squares / evidence->hyper[HYPER_NOISE];
    gradient[HYPER_NOISE] += (repeats - scatter) / 2;
    add_likelihood_gradient(evidence, gradient);
    return loss + (repeats * logs[HYPER_NOISE] + scatter) / 2;
}

ams_status ams_evidence_maximise(Job *job, Evidence *evidence, double *loss) {
    size_t count = evidence->hyper_count;
    double *logs = AMS_COPY(&job->scratch, evidence->prior_mean, count, double);
    double *lower = AMS_NEW(&job->scratch, count, double);
    double *upper = AMS_NEW(&job->scratch, count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t k = 0; k < count; k++) {
        lower[k] = logs[k] - BOUND_IN_SDS * evidence->prior_sd[k];
        upper[k] = logs[k] + BOUND_IN_SDS * evidence->prior_sd[k];
    }
    Minimisation problem = {ams_evidence_loss, evidence,      count, lower, upper,
                            MOST_EVALUATIONS,  LOSS_TOLERANCE};
    AMS_TRY(ams_minimise(job, &problem, logs, loss));
    for (size_t k = 0; k < count; k++) {
        evidence->hyper[k] = exp(logs[k]);
    }
    return AMS_OK;
}
