/* What LAPACK's dpotri does, but by matrix products alone. At the sizes of a study dpotri spends
 * its time in vector updates, and takes several times as long. */
#include "tensor/inverse.h"

#include "base/number.h"
#include "tensor/blas.h"

#include <string.h>

enum { BLOCK = AMS_INVERSE_BLOCK, PANEL = 3 * BLOCK };

static void invert_small_triangle(double *a, size_t size, size_t stride) {
    for (size_t j = size; j-- > 0;) {
        double *column = a + j * stride;
        column[j] = 1 / column[j];
        for (size_t k = size; k-- > j + 1;) {
            const double *inverted = a + k * stride;
            double multiple = -column[k] * column[j];
            for (size_t i = k + 1; i < size; i++) {
                column[i] += multiple * inverted[i];
            }
            column[k] = multiple * inverted[k];
        }
    }
}

/* From the last block column to the first: X21 = -X22 L21 X11. */
static void invert_triangle(double *a, size_t n, double *work) {
    int stride = (int)n;
    for (size_t block = (n + BLOCK - 1) / BLOCK; block-- > 0;) {
        size_t first = block * BLOCK;
        size_t width = ams_min_size(BLOCK, n - first);
        size_t below = n - first - width;
        double *diagonal = a + first * n + first;
        invert_small_triangle(diagonal, width, n);
        if (below > 0) {
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)below, BLOCK, BLOCK, -1,
                        diagonal + BLOCK, stride, diagonal, stride, 0, work, stride);
        }
        for (size_t row = 0; row < below; row += PANEL) { /* in panels, to skip most of the zeros */
            size_t rows = ams_min_size(PANEL, below - row);
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)rows, BLOCK,
                        (int)(row + rows), 1, diagonal + BLOCK * n + BLOCK + row, stride, work,
                        stride, 0, diagonal + BLOCK + row, stride);
        }
    }
}

/* The lower triangle of X' X. No later block column reads an earlier one. */
static void multiply_by_transpose(double *a, size_t n, double *work) {
    int stride = (int)n;
    for (size_t first = 0; first < n; first += BLOCK) {
        size_t width = ams_min_size(BLOCK, n - first);
        for (size_t row = first; row < n; row += PANEL) {
            cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)ams_min_size(PANEL, n - row),
                        (int)width, (int)(n - row), 1, a + row * n + row, stride,
                        a + first * n + row, stride, 0, work + row, stride);
        }
        for (size_t j = 0; j < width; j++) {
            memcpy(a + (first + j) * n + first, work + j * n + first, (n - first) * sizeof *a);
        }
    }
}

void ams_invert_factored(double *factor, size_t n, double *work) {
    for (size_t j = 0; j < n; j++) {
        memset(factor + j * n, 0, j * sizeof *factor);
    }
    ams_blas_enter();
    invert_triangle(factor, n, work);
    multiply_by_transpose(factor, n, work);
    ams_blas_leave();
}
