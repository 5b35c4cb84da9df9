#include "tensor/linalg.h"

#include "tensor/blas.h"

#include <limits.h>

bool ams_cholesky(double *a, size_t n) {
    if (n == 0) {
        return true;
    }
    ams_blas_enter();
    int info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)n, a, (int)n);
    ams_blas_leave();
    return info == 0;
}

void ams_cholesky_solve(const double *factor, size_t n, double *b) {
    if (n == 0) {
        return;
    }
    int size = (int)n;
    ams_blas_enter();
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, size, factor, size, b, 1);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, size, factor, size, b, 1);
    ams_blas_leave();
}

static void solve_lower(const double *factor, size_t stride, Submatrix b) {
    if (b.rows == 0 || b.columns == 0) {
        return;
    }
    ams_blas_enter();
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)b.rows,
                (int)b.columns, 1, factor, (int)stride, b.values, (int)b.stride);
    ams_blas_leave();
}

void ams_lower_solve(const double *factor, size_t n, double *b, size_t columns) {
    solve_lower(factor, n, (Submatrix){b, n, columns, n});
}

void ams_lower_solve_part(Submatrix factor, Submatrix b) {
    solve_lower(factor.values, factor.stride, b);
}

void ams_subtract_inner_products(Submatrix a, Submatrix b, Submatrix c) {
    if (b.rows == 0 || c.rows == 0 || c.columns == 0) {
        return;
    }
    ams_blas_enter();
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)c.rows, (int)c.columns, (int)b.rows,
                -1, a.values, (int)a.stride, b.values, (int)b.stride, 1, c.values, (int)c.stride);
    ams_blas_leave();
}

static int run_svd(double *a, int rows, int columns, const Svd *svd, double *work, int work_size) {
    ams_blas_enter();
    int info = LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'S', 'S', rows, columns, a, rows, svd->s,
                                   svd->u, rows, svd->vt, (int)svd->rank, work, work_size);
    ams_blas_leave();
    return info;
}

ams_status ams_svd(Job *job, double *a, size_t rows, size_t columns, Svd *svd) {
    Arena *scratch = &job->scratch;
    size_t rank = ams_min_size(rows, columns);
    if (rank == 0 || rows > INT_MAX / columns) {
        return AMS_FAIL(job, AMS_ERROR_NUMERIC, "cannot decompose a matrix of %zu by %zu", rows,
                        columns);
    }
    *svd = (Svd){rank, AMS_NEW(scratch, rows * rank, double), AMS_NEW(scratch, rank, double),
                 AMS_NEW(scratch, rank * columns, double)};
    AMS_TRY(ams_arena_status(scratch));
    double work_size = 0;
    int info = run_svd(a, (int)rows, (int)columns, svd, &work_size, -1);
    double *work = AMS_NEW(scratch, (size_t)work_size, double);
    AMS_TRY(ams_arena_status(scratch));
    if (info != 0 || run_svd(a, (int)rows, (int)columns, svd, work, (int)work_size) != 0) {
        return AMS_FAIL(job, AMS_ERROR_NUMERIC, "a singular value decomposition did not converge");
    }
    return AMS_OK;
}

double ams_inner_product(const double *a, const double *b, size_t length) {
    enum { LANES = 4 }; /* separate sums, which the processor can work on at once */
    double sums[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= length; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    for (; i < length; i++) {
        sums[0] += a[i] * b[i];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
