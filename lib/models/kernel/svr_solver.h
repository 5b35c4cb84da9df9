/* The dual problem of support vector regression (Smola and Schölkopf 2004): minimise
 *
 *     b' K b / 2 - y' b + epsilon sum |b|,   where sum b = 0 and each |b| <= cost.
 *
 * The fitted function is K b + bias. */
#ifndef AMS_MODELS_KERNEL_SVR_SOLVER_H
#define AMS_MODELS_KERNEL_SVR_SOLVER_H

#include "base/job.h"

typedef struct {
    size_t count;
    const double *y;
    double cost, epsilon;
    double tolerance; /* of the optimality conditions, in the units of y */
    /* Computes a row of K, into room for `stride` values. */
    void (*kernel_row)(const void *data, size_t row, double *out);
    const void *data;
    size_t stride;
    size_t cached_rows; /* the most that are held at once */
} SvrProblem;

/* `b` starts as zeros. */
ams_status ams_svr_solve(Job *job, const SvrProblem *problem, double *b, double *bias);

#endif
