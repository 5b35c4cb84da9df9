/* A fitted response surface, as far as predictions need it. */
#ifndef AMS_ANALYSIS_SURFACE_POLYNOMIAL_H
#define AMS_ANALYSIS_SURFACE_POLYNOMIAL_H

#include "linear/model_matrix.h"

enum { AMS_MOST_COEFFICIENTS = 500, AMS_HIGHEST_DEGREE = 4 };

/* The matrix has a coding for each factor, and a last one for the curvature. It reads a point: a
 * setting whose blend adds up exactly, and then 1 less the mean square of the coded numbers that
 * can curve, which is 1 at the centre and 0 at every corner. */
typedef struct {
    ModelMatrix matrix;
    double power; /* of Box and Cox's transformation; 1 for none */
    double *coefficients;
    double *covariance; /* of the coefficients */
    double noise;       /* the variance of one specimen */
    double freedom;     /* of those variances; 0 if only their proportions are known */
} Polynomial;

/* The two may be the same array, if it has room for a point. */
void ams_polynomial_point(const ModelMatrix *matrix, const double *setting, double *point);

/* How many numbers `work` needs. */
static inline size_t ams_polynomial_room(const Polynomial *polynomial) {
    return polynomial->matrix.width + polynomial->matrix.columns;
}

/* The prediction in the target's own units. */
double ams_polynomial_value(const Polynomial *polynomial, const double *setting, double *work);

/* The standard deviation of one new specimen about it, given that value and its `work`. */
double ams_polynomial_spread(const Polynomial *polynomial, double value, const double *work);

/* (y^power - 1) / power, or log y; a power of 1 leaves y as it is. */
double ams_box_cox(double y, double power);

/* Where a Box-Cox inverse would have no value, or overflow, it stops at the exponential of this. */
#define AMS_LARGEST_LOG 200

#endif
