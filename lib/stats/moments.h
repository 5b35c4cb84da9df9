/* Means and variances, accumulated one value at a time. */
#ifndef AMS_STATS_MOMENTS_H
#define AMS_STATS_MOMENTS_H

#include <stddef.h>

/* Start from {0}. */
typedef struct {
    size_t count;
    double mean;
    double squares; /* the sum of squared deviations from the mean */
    double low, high;
} Moments;

/* Ignores NaN. */
void ams_moments_add(Moments *moments, double value);

/* Of values[0], values[stride], ... */
Moments ams_moments_of(const double *values, size_t count, size_t stride);

/* NaN with no values. */
double ams_moments_mean(const Moments *moments);

/* The sample standard deviation; NaN with fewer than two values. */
double ams_moments_sd(const Moments *moments);

/* The mean cube of the standardised values; 0 if they are all equal. */
double ams_skewness(const double *values, size_t count);

#endif
