/* The inverse of a positive definite matrix. */
#ifndef AMS_TENSOR_INVERSE_H
#define AMS_TENSOR_INVERSE_H

#include <stddef.h>

/* `work` holds this many columns. */
enum { AMS_INVERSE_BLOCK = 16 };

/* Replaces a column-major Cholesky factor L by the lower triangle of the inverse of L L', and
 * overwrites the upper triangle. */
void ams_invert_factored(double *factor, size_t n, double *work);

#endif
