#include "linear/least_squares.h"

#include "tensor/linalg.h"

#include <math.h>

static const double *coordinates_of(const LeastSquares *fit, size_t column) {
    return fit->r + column * fit->q.capacity;
}

static ams_status decompose(Job *job, const double *x, LeastSquares *fit) {
    double *column = AMS_NEW(&job->scratch, fit->rows, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t j = 0; j < fit->columns; j++) {
        AMS_TRY(ams_job_poll(job));
        for (size_t i = 0; i < fit->rows; i++) {
            column[i] = x[i * fit->columns + j];
        }
        bool is_new = ams_basis_extend(&fit->q, column, ams_vector_length(column, fit->rows),
                                       fit->r + j * fit->q.capacity);
        fit->axis[j] = is_new ? fit->q.rank - 1 : AMS_NOT_FOUND;
    }
    return AMS_OK;
}

static void substitute_back(LeastSquares *fit) {
    for (size_t j = fit->columns; j-- > 0;) {
        size_t axis = fit->axis[j];
        if (axis == AMS_NOT_FOUND) {
            continue;
        }
        double rest = fit->effects[axis];
        for (size_t later = j + 1; later < fit->columns; later++) {
            rest -= coordinates_of(fit, later)[axis] * fit->coefficients[later];
        }
        fit->coefficients[j] = rest / coordinates_of(fit, j)[axis];
    }
}

ams_status ams_least_squares(Job *job, const double *x, const double *y, size_t rows,
                             size_t columns, LeastSquares *fit) {
    Arena *scratch = &job->scratch;
    Basis q = ams_basis_new(scratch, rows, columns);
    *fit = (LeastSquares){.rows = rows,
                          .columns = columns,
                          .q = q,
                          .r = AMS_NEW(scratch, columns * q.capacity, double),
                          .axis = AMS_NEW(scratch, columns, size_t),
                          .effects = AMS_NEW(scratch, q.capacity, double),
                          .coefficients = AMS_NEW(scratch, columns, double),
                          .residuals = AMS_COPY(scratch, y, rows, double)};
    AMS_TRY(decompose(job, x, fit));
    fit->residual_ss = ams_square(ams_basis_remove(&fit->q, fit->residuals, fit->effects));
    substitute_back(fit);
    return AMS_OK;
}

void ams_least_squares_dual(const LeastSquares *fit, const double *weights, double *dual) {
    for (size_t j = 0; j < fit->columns; j++) {
        size_t axis = fit->axis[j];
        if (axis != AMS_NOT_FOUND) {
            const double *r = coordinates_of(fit, j);
            dual[axis] = (weights[j] - ams_inner_product(r, dual, axis)) / r[axis];
        }
    }
}

/* The sum is determined if the same dual also gives the weights of the columns left out. */
double ams_least_squares_variance(const LeastSquares *fit, const double *weights, double *work) {
    size_t rank = fit->q.rank;
    ams_least_squares_dual(fit, weights, work);
    double length = ams_vector_length(work, rank);
    for (size_t j = 0; j < fit->columns; j++) {
        const double *r = coordinates_of(fit, j);
        if (fit->axis[j] == AMS_NOT_FOUND &&
            !ams_is_negligible(fabs(ams_inner_product(r, work, rank) - weights[j]),
                               length * ams_vector_length(r, rank))) {
            return NAN;
        }
    }
    return ams_square(length);
}

double ams_least_squares_leverage(const LeastSquares *fit, size_t row) {
    double leverage = 0;
    for (size_t k = 0; k < fit->q.rank; k++) {
        leverage += ams_square(fit->q.vectors[k * fit->rows + row]);
    }
    return fmin(leverage, 1);
}
