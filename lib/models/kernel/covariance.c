#include "models/kernel/covariance.h"

#include "tensor/kernels.h"

#include <math.h>
#include <string.h>

static const double CONSTANT_VARIANCE = 1;

/* In the linear kernel, numbers are measured from the middle of their range, and a change of
 * label counts as much as going from one end of a range to the other. */
static const double MIDDLE = 0.5;
static const double SAME_LABEL = 0.5;

ams_status ams_points_make(Arena *arena, const Shape *shape, const double *rows, size_t count,
                           Points *points) {
    size_t stride = count + AMS_DOUBLE_LANES;
    *points = (Points){shape, count, stride, AMS_NEW(arena, shape->inputs * stride, double)};
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < shape->inputs; j++) {
            points->x[j * stride + i] = rows[i * shape->inputs + j];
        }
    }
    return AMS_OK;
}

ams_status ams_covariance_start(Arena *arena, const Points *points, bool additive,
                                const double *hyper, Covariance *covariance) {
    *covariance = (Covariance){points,
                               additive,
                               hyper,
                               AMS_NEW(arena, points->stride, double),
                               AMS_NEW(arena, points->stride, double),
                               AMS_NEW(arena, points->stride, double)};
    return ams_arena_status(arena);
}

/* One setting against a run of the points. */
typedef struct {
    const Covariance *covariance;
    const Kernels *kernels;
    const double *at;
    size_t first, count, inputs;
} Row;

static Row row_of(const Covariance *covariance, const double *at, size_t first) {
    const Points *points = covariance->points;
    return (Row){covariance,
                 ams_kernels(),
                 at,
                 first,
                 ams_padded(points->count - first, AMS_DOUBLE_LANES),
                 points->shape->inputs};
}

static const double *input_of(const Row *row, size_t j) {
    return row->covariance->points->x + j * row->covariance->points->stride + row->first;
}

static bool is_category(const Row *row, size_t j) {
    return row->covariance->points->shape->label_counts[j] > 0;
}

static void add_distances(const Row *row, size_t j, double weight, double *squares) {
    row->kernels->add_squared_distances(squares, input_of(row, j), row->at[j],
                                        is_category(row, j) ? 1 : INFINITY, weight, row->count);
}

static double dot_distances(const Row *row, size_t j, const double *weights) {
    return row->kernels->dot_squared_distances(weights, input_of(row, j), row->at[j],
                                               is_category(row, j) ? 1 : INFINITY, row->count);
}

/* Fills value and slope for inputs first .. end - 1, whose lengths are `step` apart in `lengths`.
 */
static void correlate(const Row *row, size_t first, size_t end, const double *lengths,
                      size_t step) {
    const Covariance *covariance = row->covariance;
    memset(covariance->squares, 0, row->count * sizeof(double));
    for (size_t j = first; j < end; j++) {
        add_distances(row, j, 1 / ams_square(lengths[j * step]), covariance->squares);
    }
    row->kernels->matern(covariance->squares, covariance->value, covariance->slope, row->count);
}

/* The one-input kernel of a category takes two values: 1, and this one. */
typedef struct {
    double value, length_derivative;
} Apart;

static Apart labels_apart(double length) {
    double s = sqrt(5) / length;
    double decay = exp(-s);
    return (Apart){(1 + s + s * s / 3) * decay, s * s / 3 * (1 + s) * decay};
}

/* Returns the part that is the same for every point. */
static double add_additive_terms(const Row *row, double *out) {
    const double *hyper = row->covariance->hyper;
    const double *length = &hyper[ams_hyper_shared_length(row->inputs)];
    const double *variances = hyper + ams_hyper_variances(row->inputs);
    double linear = hyper[ams_hyper_linear(row->inputs)];
    double apart = labels_apart(*length).value;
    double constant = 0;
    for (size_t j = 0; j < row->inputs; j++) {
        if (is_category(row, j)) {
            add_distances(row, j, variances[j] * (apart - 1) - linear * SAME_LABEL, out);
            constant += variances[j] + linear * SAME_LABEL;
        } else {
            correlate(row, j, j + 1, length, 0);
            row->kernels->add_scaled(out, row->covariance->value, variances[j], row->count);
            row->kernels->add_scaled(out, input_of(row, j), linear * (row->at[j] - MIDDLE),
                                     row->count);
            constant -= linear * (row->at[j] - MIDDLE) * MIDDLE;
        }
    }
    return constant;
}

void ams_covariance_row(const Covariance *covariance, const double *at, size_t first, double *out) {
    Row row = row_of(covariance, at, first);
    memset(out, 0, row.count * sizeof *out);
    double constant =
        CONSTANT_VARIANCE + (covariance->additive ? add_additive_terms(&row, out) : 0);
    double signal = covariance->hyper[HYPER_SIGNAL];
    correlate(&row, 0, row.inputs, covariance->hyper + HYPER_LENGTHS, 1);
    for (size_t i = 0; i < row.count; i++) {
        out[i] += constant + signal * covariance->value[i];
    }
}

double ams_covariance_self(const Covariance *covariance, const double *at) {
    Row row = row_of(covariance, at, 0);
    const double *hyper = covariance->hyper;
    double variance = CONSTANT_VARIANCE + hyper[HYPER_SIGNAL];
    for (size_t j = 0; covariance->additive && j < row.inputs; j++) {
        double product = is_category(&row, j) ? SAME_LABEL : ams_square(at[j] - MIDDLE);
        variance += hyper[ams_hyper_variances(row.inputs) + j] +
                    hyper[ams_hyper_linear(row.inputs)] * product;
    }
    return variance;
}

/* A kernel's derivative by the log of a length is its slope times that scaled squared distance. */
static void weigh_slopes(const Row *row, const double *weights) {
    double *restrict slope = row->covariance->slope;
    for (size_t i = 0; i < row->count; i++) {
        slope[i] *= weights[i];
    }
}

static void add_additive_gradient(const Row *row, const double *weights, double *gradient) {
    const Covariance *covariance = row->covariance;
    const Kernels *kernels = row->kernels;
    const double *hyper = covariance->hyper;
    size_t length = ams_hyper_shared_length(row->inputs);
    size_t linear = ams_hyper_linear(row->inputs);
    Apart apart = labels_apart(hyper[length]);
    double total = 0;
    for (size_t i = 0; i < row->count; i++) {
        total += weights[i];
    }
    for (size_t j = 0; j < row->inputs; j++) {
        size_t variance = ams_hyper_variances(row->inputs) + j;
        if (is_category(row, j)) {
            double differing = dot_distances(row, j, weights);
            gradient[variance] += hyper[variance] * (total + (apart.value - 1) * differing);
            gradient[length] += hyper[variance] * apart.length_derivative * differing;
            gradient[linear] += hyper[linear] * SAME_LABEL * (total - differing);
            continue;
        }
        correlate(row, j, j + 1, &hyper[length], 0);
        weigh_slopes(row, weights);
        gradient[variance] +=
            hyper[variance] * kernels->dot(weights, covariance->value, row->count);
        gradient[length] +=
            hyper[variance] * kernels->dot(covariance->slope, covariance->squares, row->count);
        gradient[linear] += hyper[linear] * (row->at[j] - MIDDLE) *
                            (kernels->dot(weights, input_of(row, j), row->count) - MIDDLE * total);
    }
}

void ams_covariance_add_gradient(const Covariance *covariance, const double *at, size_t first,
                                 const double *weights, double *gradient) {
    Row row = row_of(covariance, at, first);
    const double *hyper = covariance->hyper;
    double signal = hyper[HYPER_SIGNAL];
    correlate(&row, 0, row.inputs, hyper + HYPER_LENGTHS, 1);
    weigh_slopes(&row, weights);
    gradient[HYPER_SIGNAL] += signal * row.kernels->dot(weights, covariance->value, row.count);
    for (size_t j = 0; j < row.inputs; j++) {
        gradient[HYPER_LENGTHS + j] += signal * dot_distances(&row, j, covariance->slope) /
                                       ams_square(hyper[HYPER_LENGTHS + j]);
    }
    if (covariance->additive) {
        add_additive_gradient(&row, weights, gradient);
    }
}
