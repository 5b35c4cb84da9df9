/* Dense linear algebra. Matrices are column-major, with no padding unless they have a stride. */
#ifndef AMS_TENSOR_LINALG_H
#define AMS_TENSOR_LINALG_H

#include "base/job.h"

/* Replaces the lower triangle of a symmetric matrix by its Cholesky factor L. False if the matrix
 * is not positive definite. */
bool ams_cholesky(double *a, size_t n);

/* Replaces b by the solution of L L' x = b. */
void ams_cholesky_solve(const double *factor, size_t n, double *b);

/* Replaces each of the columns of b by the solution of L x = b. */
void ams_lower_solve(const double *factor, size_t n, double *b, size_t columns);

/* Part of a larger matrix: its columns start `stride` values apart. */
typedef struct {
    double *values;
    size_t rows, columns, stride;
} Submatrix;

/* ams_lower_solve(), for parts of matrices. */
void ams_lower_solve_part(Submatrix factor, Submatrix b);

/* c -= a' b. */
void ams_subtract_inner_products(Submatrix a, Submatrix b, Submatrix c);

/* a = u diag(s) vt, with rank = min(rows, columns) values in falling order. */
typedef struct {
    size_t rank;
    double *u; /* rows x rank */
    double *s;
    double *vt; /* rank x columns */
} Svd;

/* Overwrites `a`. The parts live in the job's scratch memory. */
ams_status ams_svd(Job *job, double *a, size_t rows, size_t columns, Svd *svd);

/* The same on every processor, unlike a kernel of kernels.h. */
double ams_inner_product(const double *a, const double *b, size_t length);

#endif
