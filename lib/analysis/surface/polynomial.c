#include "analysis/surface/polynomial.h"

#include "linear/basis.h"
#include "stats/moments.h"
#include "tensor/linalg.h"

#include <math.h>

/* In coded units. However far outside the data a setting lies, the terms stay finite. */
static const double FARTHEST = 1e15;

static Moments coded_squares(const ModelMatrix *matrix, const double *point) {
    Moments squares = {0};
    for (size_t j = 0; j + 1 < matrix->width; j++) {
        const Coding *coding = &matrix->codings[j];
        if (coding->can_curve) {
            ams_moments_add(&squares, ams_square((point[j] - coding->centre) / coding->spread));
        }
    }
    return squares;
}

void ams_polynomial_point(const ModelMatrix *matrix, const double *setting, double *point) {
    size_t factors = matrix->width - 1;
    double blend = 0;
    for (size_t j = 0; j < factors; j++) {
        const Coding *coding = &matrix->codings[j];
        double reach = FARTHEST * coding->spread;
        point[j] = fmin(fmax(setting[j], coding->centre - reach), coding->centre + reach);
        blend += coding->type == CODING_COMPONENT ? point[j] / coding->spread : 0;
    }
    for (size_t j = 0; blend > 1 / FARTHEST && j < factors; j++) {
        point[j] /= matrix->codings[j].type == CODING_COMPONENT ? blend : 1;
    }
    point[factors] = 1 - coded_squares(matrix, point).mean;
}

static double box_cox_inverse(double value, double power) {
    if (power == 1) {
        return value;
    }
    double logarithm = power == 0 ? value : log1p(fmax(power * value, -1)) / power;
    return exp(fmin(fmax(logarithm, -AMS_LARGEST_LOG), AMS_LARGEST_LOG));
}

double ams_polynomial_value(const Polynomial *polynomial, const double *setting, double *work) {
    const ModelMatrix *matrix = &polynomial->matrix;
    double *row = work + matrix->width;
    ams_polynomial_point(matrix, setting, work);
    ams_matrix_put_row(matrix, work, row);
    return box_cox_inverse(ams_inner_product(row, polynomial->coefficients, matrix->columns),
                           polynomial->power);
}

/* Centre points do not tell which factors curve. The prediction shares the curvature equally, and
 * this is its variance if all of it is due to one of them. */
static double doubt_of_curvature(const Polynomial *polynomial, const double *point) {
    const ModelMatrix *matrix = &polynomial->matrix;
    const ModelTerm *last = matrix->term_count ? &matrix->terms[matrix->term_count - 1] : NULL;
    Moments squares = coded_squares(matrix, point);
    if (!last || last->count == 0 || last->parts[0] + 1 < matrix->width || squares.count == 0) {
        return 0;
    }
    return ams_square(polynomial->coefficients[last->first]) * squares.squares /
           (double)squares.count;
}

double ams_polynomial_spread(const Polynomial *polynomial, double value, const double *work) {
    size_t columns = polynomial->matrix.columns;
    const double *row = work + polynomial->matrix.width;
    double variance = 0;
    for (size_t c = 0; c < columns; c++) {
        variance += row[c] * ams_inner_product(polynomial->covariance + c * columns, row, columns);
    }
    variance = fmax(variance, 0) + polynomial->noise + doubt_of_curvature(polynomial, work);
    return sqrt(variance) * pow(value, 1 - polynomial->power);
}

double ams_box_cox(double y, double power) {
    if (power == 1) {
        return y;
    }
    return power == 0 ? log(y) : expm1(power * log(y)) / power;
}
