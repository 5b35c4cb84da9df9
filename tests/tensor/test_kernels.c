/* Each set of kernels that this processor can run, against plain C in double precision. */
#include "base/random.h"
#include "support/harness.h"
#include "tensor/inverse.h"
#include "tensor/kernels.h"
#include "tensor/linalg.h"

enum { COUNT = 83 }; /* leaves a remainder at every vector width */

static Random random_numbers = {1};

static double *some_doubles(size_t count, double scale) {
    double *values = AMS_NEW(&job->scratch, count, double);
    for (size_t i = 0; i < count; i++) {
        values[i] = scale * ams_random_normal(&random_numbers);
    }
    return values;
}

static float *some_floats(size_t count, double scale) {
    float *values = AMS_NEW(&job->scratch, count, float);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(scale * ams_random_normal(&random_numbers));
    }
    return values;
}

START_TEST(sums_and_distances) {
    const Kernels *kernels = ams_kernels_at((size_t)_i);
    const double *x = some_doubles(COUNT, 1);
    const double *y = some_doubles(COUNT, 1);
    double *sums = AMS_COPY(&job->scratch, y, COUNT, double);
    kernels->add_scaled(sums, x, 3, COUNT);
    kernels->add_squared_distances(sums, x, 0.5, 1, 2, COUNT);
    double dot = 0;
    double distances = 0;
    for (size_t i = 0; i < COUNT; i++) {
        double distance = fmin(ams_square(x[i] - 0.5), 1);
        NEAR(sums[i], y[i] + 3 * x[i] + 2 * distance, 1e-14);
        dot += x[i] * y[i];
        distances += y[i] * distance;
    }
    NEAR(kernels->dot(x, y, COUNT), dot, 1e-13);
    NEAR(kernels->dot_squared_distances(y, x, 0.5, 1, COUNT), distances, 1e-13);
}
END_TEST

START_TEST(distances_over_several_inputs) {
    enum { INPUTS = 3, PADDED = 88 };
    Distances d = {INPUTS,
                   PADDED + 1,
                   some_doubles((size_t)INPUTS * (PADDED + 1), 1),
                   some_doubles(INPUTS, 1),
                   (double[]){INFINITY, 1, INFINITY},
                   some_doubles(INPUTS, 1)};
    double squares[PADDED];
    ams_kernels_at((size_t)_i)->squared_distances(&d, squares, PADDED);
    for (size_t i = 0; i < PADDED; i++) {
        double sum = 0;
        for (size_t j = 0; j < INPUTS; j++) {
            sum += d.weights[j] * fmin(ams_square(d.x[j * d.stride + i] - d.at[j]), d.caps[j]);
        }
        NEAR(squares[i], sum, 1e-13);
    }
}
END_TEST

static double matern_at(double square) {
    double s = sqrt(5 * square);
    return (1 + s + s * s / 3) * exp(-s);
}

START_TEST(matern_and_its_slope) {
    double squares[COUNT] = {0, 1e300};
    double value[COUNT];
    double slope[COUNT];
    for (size_t i = 2; i < COUNT; i++) {
        squares[i] = pow(1.15, (double)i) / 100;
    }
    ams_kernels_at((size_t)_i)->matern(squares, value, slope, COUNT);
    ck_assert(value[0] == 1 && value[1] < 1e-39);
    for (size_t i = 2; i < COUNT; i++) {
        double step = 1e-6 * squares[i];
        NEAR(value[i] / matern_at(squares[i]), 1, 1e-13);
        NEAR(slope[i] * step / (matern_at(squares[i] - step) - matern_at(squares[i] + step)), 1,
             1e-6);
    }
}
END_TEST

static void check_product(const Kernels *kernels, Product p) {
    p.a = some_floats(p.rows * p.depth, 1);
    p.b = some_floats(p.depth * p.columns, 1);
    p.c = some_floats(p.rows * p.columns, 1);
    kernels->product(&p);
    for (size_t at = 0; at < p.rows * p.columns; at++) {
        size_t i = at / p.columns;
        size_t j = at % p.columns;
        double sum = p.start ? p.start[i * p.start_stride + j] : 0;
        for (size_t k = 0; k < p.depth; k++) {
            sum += (double)p.a[i * p.a_row_stride + k * p.a_depth_stride] * p.b[k * p.columns + j];
        }
        NEAR(p.c[at], sum, 1e-5);
    }
}

START_TEST(products_and_transposes_of_every_shape) {
    const Kernels *kernels = ams_kernels_at((size_t)_i);
    for (size_t rows = 1; rows <= 19; rows++) {
        size_t columns = AMS_FLOAT_LANES * (1 + rows % 6);
        size_t depth = rows % 7 * 3;
        check_product(kernels, (Product){rows, columns, depth, .a_row_stride = depth,
                                         .a_depth_stride = 1, .start = some_floats(columns, 1)});
        check_product(kernels,
                      (Product){rows, columns, depth, .a_row_stride = 1, .a_depth_stride = rows});
        const float *from = some_floats(rows * 20, 1);
        float *to = some_floats((size_t)20 * 24, 1);
        kernels->transpose(from, 20, rows, depth, to, 24);
        for (size_t at = 0; at < rows * depth; at++) {
            ck_assert(to[at % depth * 24 + at / depth] == from[at / depth * 20 + at % depth]);
        }
    }
}
END_TEST

static double activation_at(Activation activation, double z) {
    switch (activation) {
    case ACTIVATION_RELU:
        return fmax(z, 0);
    case ACTIVATION_TANH:
        return tanh(z);
    case ACTIVATION_SELU:
        return 1.0507009873554805 * (z > 0 ? z : 1.6732632423543772 * expm1(z));
    case ACTIVATION_ELU:
        return z > 0 ? z : expm1(z);
    default:
        return 1 / (1 + exp(-z));
    }
}

START_TEST(activations_and_their_slopes) {
    for (Activation activation = ACTIVATION_RELU; activation <= ACTIVATION_SIGMOID; activation++) {
        float *z = some_floats(COUNT, 4);
        z[0] = -500;
        float *values = AMS_COPY(&job->scratch, z, COUNT, float);
        float slopes[COUNT];
        ams_kernels_at((size_t)_i)->activate(activation, values, slopes, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            NEAR(values[i], activation_at(activation, z[i]), 2e-6);
            NEAR(slopes[i],
                 (activation_at(activation, z[i] + 1e-6) - activation_at(activation, z[i] - 1e-6)) /
                     2e-6,
                 2e-6);
        }
    }
}
END_TEST

START_TEST(dropout_silences_its_share_and_keeps_the_mean) {
    enum { MANY = 20000 };
    const float *before = some_floats(MANY, 1);
    float *values = AMS_COPY(&job->scratch, before, MANY, float);
    float *mask = some_floats(MANY, 1);
    ams_kernels_at((size_t)_i)->drop_out(values, mask, 0.25F, 99, MANY);
    double silenced = 0;
    double total = 0;
    for (size_t i = 0; i < MANY; i++) {
        NEAR(values[i], before[i] * mask[i], 0);
        silenced += mask[i] == 0;
        total += mask[i];
    }
    NEAR(silenced / MANY, 0.25, 0.01);
    NEAR(total / MANY, 1, 0.015);
}
END_TEST

START_TEST(normalisation_standardises_each_column) {
    enum { ROWS = 9, WIDTH = 32 };
    const Kernels *kernels = ams_kernels_at((size_t)_i);
    Normalisation n = {ROWS,
                       WIDTH,
                       some_floats(WIDTH, 1),
                       some_floats(WIDTH, 1),
                       some_floats(WIDTH, 1),
                       some_floats(WIDTH, 1)};
    const float *before = some_floats((size_t)ROWS * WIDTH, 3);
    float *values = AMS_COPY(&job->scratch, before, (size_t)ROWS * WIDTH, float);
    kernels->measure_columns(&n, values);
    kernels->normalise(&n, values, some_floats((size_t)ROWS * WIDTH, 1));
    for (size_t j = 0; j < WIDTH; j++) {
        double mean = 0;
        double square = 0;
        for (size_t i = 0; i < ROWS; i++) {
            mean += before[i * WIDTH + j] / (double)ROWS;
            square += ams_square(before[i * WIDTH + j]) / ROWS;
        }
        NEAR(values[j],
             n.shift[j] + n.gain[j] * (before[j] - mean) / sqrt(square - mean * mean + 1e-3), 1e-5);
    }
}
END_TEST

START_TEST(optimizer_state_never_becomes_subnormal) {
    UpdateRule rule = {0.9F, 0.9F, 0.1F, 0, 1, 0.01F, 0, 1e-7F};
    float *m = some_floats(COUNT, 1);
    float *w = some_floats(COUNT, 1);
    float v[COUNT] = {0};
    for (size_t step = 0; step < 1500; step++) {
        ams_kernels_at((size_t)_i)->update(&rule, some_floats(COUNT, step == 0), m, v, w, COUNT);
        ck_assert(fpclassify(m[0]) != FP_SUBNORMAL && fpclassify(v[0]) != FP_SUBNORMAL);
    }
}
END_TEST

START_TEST(the_inverse_times_the_matrix_is_the_identity) {
    size_t n = (size_t[]){1, 2, 15, 16, 17, 48, 65, 131}[_i];
    const double *root = some_doubles(n * n, 1);
    double *matrix = AMS_NEW(&job->scratch, n * n, double);
    for (size_t at = 0; at < n * n; at++) {
        matrix[at] =
            ams_kernels()->dot(root + at / n * n, root + at % n * n, n) + (at / n == at % n);
    }
    double *inverse = AMS_COPY(&job->scratch, matrix, n * n, double);
    ck_assert(ams_cholesky(inverse, n));
    ams_invert_factored(inverse, n, some_doubles(n * AMS_INVERSE_BLOCK, 1));
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < n; k++) {
                sum += inverse[ams_min_size(i, k) * n + ams_max_size(i, k)] * matrix[k * n + j];
            }
            NEAR(sum, i == j, 1e-11);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    int sets = 0;
    while (ams_kernels_at((size_t)sets)) {
        sets++;
    }
    tcase_add_loop_test(tests, sums_and_distances, 0, sets);
    tcase_add_loop_test(tests, distances_over_several_inputs, 0, sets);
    tcase_add_loop_test(tests, matern_and_its_slope, 0, sets);
    tcase_add_loop_test(tests, products_and_transposes_of_every_shape, 0, sets);
    tcase_add_loop_test(tests, activations_and_their_slopes, 0, sets);
    tcase_add_loop_test(tests, dropout_silences_its_share_and_keeps_the_mean, 0, sets);
    tcase_add_loop_test(tests, normalisation_standardises_each_column, 0, sets);
    tcase_add_loop_test(tests, optimizer_state_never_becomes_subnormal, 0, sets);
    tcase_add_loop_test(tests, the_inverse_times_the_matrix_is_the_identity, 0, 8);
}
