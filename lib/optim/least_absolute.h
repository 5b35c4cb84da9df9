/* The least sum of absolute residuals: a linear programme, solved exactly. */
#ifndef AMS_OPTIM_LEAST_ABSOLUTE_H
#define AMS_OPTIM_LEAST_ABSOLUTE_H

#include "base/job.h"

/* Minimises the sum over rows of weight |y - x b|, starting from `b` and leaving the answer there.
 * `x` is by columns. Where columns depend on each other, it gives one of the equally good answers.
 * Each of the few steps for each column costs rows x columns. */
ams_status ams_least_absolute(Job *job, const double *x, const double *y, const double *weights,
                              size_t rows, size_t columns, double *b);

#endif
