/* A linear model whose terms are each tested against the right error.
 *
 * Batches that every term varies within are blocks: each has an effect of its own. If some effect
 * shows only between batches, as that of a factor set for each plate does, the batches are random,
 * and the fit is by REML with Satterthwaite's degrees of freedom. */
#ifndef AMS_LINEAR_STRATA_H
#define AMS_LINEAR_STRATA_H

#include "linear/model_matrix.h"
#include "linear/reml.h"

typedef enum {
    BATCHES_NONE,
    BATCHES_FIXED,
    BATCHES_RANDOM,
    BATCHES_USED_UP,   /* the terms take all their freedom, so what differs between them has no test
                        */
    BATCHES_ONLY_ERROR /* no scatter is left within them, so theirs serves every term */
} BatchRole;

/* What an analysis takes as its cases, in the order of AMS_MEANS_OPTION's choices. */
typedef enum { MEANS_AUTO, MEANS_SPECIMENS, MEANS_RUNS } MeansChoice;

#define AMS_MEANS_OPTION                                                                           \
    {                                                                                              \
        "means", OPTION_CHOICE, "auto",                                                            \
            "What effects are tested against; auto is runs, unless no freedom is left between "    \
            "them",                                                                                \
            .choices = "auto specimens runs"                                                       \
    }

typedef struct {
    size_t columns;
    Squares sequential, adjusted;
    double f, error_freedom, p; /* NaN without a test */
    bool is_between_batches;
} TermTest;

typedef struct {
    ModelMatrix matrix; /* it has a constant */
    Cases cases;
    Groups batches;
    BatchRole role;
    Anova plain;   /* of the terms alone */
    Anova blocked; /* with an effect for each batch, before the terms; `plain` again without any */
    TermTest *tests; /* of each term */
    Squares between; /* what the batches add to the terms */
    Squares residual, pure_error;
    VarianceComponents components;

    /* Where runs were averaged: the scatter within them, and the mean of 1 / their size. */
    Squares specimen_scatter;
    double specimen_share;

    /* For estimates. */
    LeastSquares estimator;
    size_t block_columns; /* that follow its constant */
    double *batch_sums;   /* of its columns, if the batches are random */
    VarianceComponents error;
    double *weights, *work;
} LinearFit;

/* Fits the means of the runs, or the specimens. The fit lives in the job's scratch memory, and
 * borrows the matrix's arrays and the experiment's. */
ams_status ams_experiment_fit(Job *job, const Experiment *experiment, const ModelMatrix *matrix,
                              MeansChoice choice, LinearFit *fit);

/* Tests neighbouring columns together. */
ams_status ams_linear_test(Job *job, const LinearFit *fit, size_t first, size_t count,
                           TermTest *test);

/* "batch", "runs" or "specimens". */
const char *ams_error_name(const LinearFit *fit, bool is_between_batches);

/* The fit that R squared describes: blocks count as explained, and random batches do not. */
static inline const Anova *ams_linear_summary(const LinearFit *fit) {
    return fit->role == BATCHES_FIXED ? &fit->blocked : &fit->plain;
}

/* The fit whose residuals are `residual`. */
static inline const Anova *ams_linear_innermost(const LinearFit *fit) {
    return fit->role == BATCHES_ONLY_ERROR ? &fit->plain : &fit->blocked;
}

static inline bool ams_test_is_aliased(const TermTest *test) {
    return test->adjusted.freedom < test->columns;
}

/* ---- estimates.c ---- */

typedef struct {
    double value; /* NaN if the data does not determine it */
    VarianceWeights weights;
} LinearEstimate;

/* A weighted sum of the coefficients, such as a row of the matrix, in the average batch. */
LinearEstimate ams_linear_estimate(const LinearFit *fit, const double *row);

/* 0 for a coefficient that is only rounding error. */
double ams_without_rounding(const LinearFit *fit, double coefficient);

/* Its value alone, determined or not: quick, for searches. */
double ams_linear_value(const LinearFit *fit, const double *row);

/* The same estimate as a prediction of one more case, in a batch of its own. */
LinearEstimate ams_linear_next(LinearEstimate estimate);

/* Each is NaN without an error to judge by. The margin is half the width of an interval. */
double ams_linear_error(const LinearFit *fit, LinearEstimate estimate);
double ams_linear_freedom(const LinearFit *fit, LinearEstimate estimate);
double ams_linear_margin(const LinearFit *fit, LinearEstimate estimate, double level);

/* The residual less the pure error; no freedom without pure error. */
Squares ams_lack_of_fit(const LinearFit *fit);

/* The variance of one specimen, in three parts. `run` is NaN unless runs were averaged, and `batch`
 * unless the batches' scatter can be told apart. */
typedef struct {
    double batch, run, residual;
} SpecimenVariance;

SpecimenVariance ams_specimen_variance(const LinearFit *fit);

#endif
