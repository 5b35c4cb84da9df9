/* A formula's terms laid out over the rows, for a solver to work on. */
#ifndef AMS_MODELS_FORMULA_REGRESSION_H
#define AMS_MODELS_FORMULA_REGRESSION_H

#include "models/formula/measurements.h"
#include "models/formula/terms.h"

/* A term whose shape is fitted. A factor has few levels, so its curve is computed at those. */
typedef struct {
    Term *term;
    size_t column;
    Groups levels;
    double *arguments, *values; /* at each level */
} Bend;

typedef struct {
    const Measurements *measurements;
    size_t count; /* of the terms that are not aliased */
    Term **terms;
    double *columns; /* count x rows */
    double *coefficients;
    Bend *bends;
    size_t bend_count;
    double *residuals; /* of the last loss that was computed */
} Regression;

/* Also marks the formula's aliased terms. The regression lives in the job's scratch memory. */
ams_status ams_regression_make(Job *job, const Measurements *measurements, Formula *formula,
                               Regression *regression);

void ams_regression_bend(const Regression *regression, size_t bend, double shape);

double ams_regression_loss(const Regression *regression, const double *coefficients);

/* Finds the best coefficients for the present shapes: by QR for the squared error, and otherwise
 * by a linear programme. */
ams_status ams_regression_solve(Job *job, const Regression *regression, double *loss);

/* Finds the best shapes too. The convergence lives in `arena`. */
ams_status ams_regression_project(Job *job, const Regression *regression, Arena *arena,
                                  Convergence *convergence);

#endif
