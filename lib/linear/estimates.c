/* Estimates from a fit of strata.h, and their errors. */
#include "linear/strata.h"

#include "stats/distributions.h"
#include "tensor/linalg.h"

#include <math.h>
#include <string.h>

/* The row, with weights of 0 for the blocks that follow the constant. */
static const double *weights_of(const LinearFit *fit, const double *row, size_t blocks) {
    fit->weights[0] = row[0];
    memset(fit->weights + 1, 0, blocks * sizeof *row);
    memcpy(fit->weights + 1 + blocks, row + 1, (fit->matrix.columns - 1) * sizeof *row);
    return fit->weights;
}

double ams_linear_value(const LinearFit *fit, const double *row) {
    return row[0] * fit->plain.offset + ams_inner_product(weights_of(fit, row, fit->block_columns),
                                                          fit->estimator.coefficients,
                                                          fit->estimator.columns);
}

double ams_without_rounding(const LinearFit *fit, double coefficient) {
    return fabs(coefficient) < 1e-13 * sqrt(ams_mean_square(fit->plain.total)) ? 0 : coefficient;
}

/* Of a vector in the estimator's coordinates. */
static VarianceWeights variance_weights(const LinearFit *fit, const double *dual) {
    size_t rank = fit->estimator.q.rank;
    double between = 0;
    for (size_t b = 0; fit->batch_sums && b < fit->batches.count; b++) {
        between += ams_square(ams_inner_product(fit->batch_sums + b * rank, dual, rank));
    }
    return (VarianceWeights){ams_inner_product(dual, dual, rank) - fit->error.ratio * between,
                             between};
}

/* Whether only a comparison of batches gives this sum. */
static bool is_between_batches(const LinearFit *fit, const double *row) {
    const LeastSquares *blocked = &fit->blocked.fit;
    const double *weights = weights_of(fit, row, blocked->columns - fit->matrix.columns);
    return isnan(ams_least_squares_variance(blocked, weights, fit->work));
}

LinearEstimate ams_linear_estimate(const LinearFit *fit, const double *row) {
    const double *weights = weights_of(fit, row, fit->block_columns);
    if (isnan(ams_least_squares_variance(&fit->estimator, weights, fit->work))) {
        return (LinearEstimate){NAN, {NAN, NAN}};
    }
    LinearEstimate estimate = {ams_linear_value(fit, row), variance_weights(fit, fit->work)};
    if (fit->role == BATCHES_USED_UP && is_between_batches(fit, row)) {
        estimate.weights = (VarianceWeights){NAN, NAN};
    }
    return estimate;
}

LinearEstimate ams_linear_next(LinearEstimate estimate) {
    estimate.weights.within++;
    estimate.weights.between++;
    return estimate;
}

double ams_linear_error(const LinearFit *fit, LinearEstimate estimate) {
    return sqrt(ams_weighted_variance(&fit->error, estimate.weights));
}

double ams_linear_freedom(const LinearFit *fit, LinearEstimate estimate) {
    return ams_satterthwaite(&fit->error, estimate.weights);
}

double ams_linear_margin(const LinearFit *fit, LinearEstimate estimate, double level) {
    return ams_t_quantile((1 + level) / 2, ams_linear_freedom(fit, estimate)) *
           ams_linear_error(fit, estimate);
}

Squares ams_lack_of_fit(const LinearFit *fit) {
    Squares pure = fit->pure_error;
    if (pure.freedom == 0 || pure.freedom > fit->residual.freedom) {
        return (Squares){0};
    }
    return (Squares){fit->residual.freedom - pure.freedom, fmax(fit->residual.ss - pure.ss, 0)};
}

SpecimenVariance ams_specimen_variance(const LinearFit *fit) {
    const VarianceComponents *components = &fit->components;
    bool has_batches = fit->between.freedom > 0 && fit->blocked.residual.ss > 0;
    SpecimenVariance variance = {has_batches ? components->within * components->ratio : NAN, NAN,
                                 components->within};
    if (fit->specimen_scatter.freedom > 0) {
        variance.residual = ams_mean_square(fit->specimen_scatter);
        variance.run = components->within - fit->specimen_share * variance.residual;
        variance.run = variance.run < 0 ? 0 : variance.run;
    }
    return variance;
}
