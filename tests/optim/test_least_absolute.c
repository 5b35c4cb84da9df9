#include "optim/least_absolute.h"

#include "base/random.h"
#include "support/harness.h"

enum { ROWS = 14, MOST_COLUMNS = 5 };

typedef struct {
    double x[MOST_COLUMNS][ROWS], y[ROWS], weights[ROWS];
} Problem;

static double sum_for(const Problem *problem, const double *b, size_t columns) {
    double sum = 0;
    for (size_t i = 0; i < ROWS; i++) {
        double residual = problem->y[i];
        for (size_t j = 0; j < columns; j++) {
            residual -= b[j] * problem->x[j][i];
        }
        sum += problem->weights[i] * fabs(residual);
    }
    return sum;
}

static double least_sum(const Problem *problem, size_t columns) {
    double b[MOST_COLUMNS] = {1, -2, 0, 3};
    OK(ams_least_absolute(job, &problem->x[0][0], problem->y, problem->weights, ROWS, columns, b));
    return sum_for(problem, b, columns);
}

/* The plane through three rows, by Cramer's rule; INFINITY if they lie on a line. */
static double sum_through(const Problem *problem, size_t i, size_t j, size_t k) {
    const double *u = problem->x[1];
    const double *v = problem->x[2];
    const double *y = problem->y;
    double determinant = (u[j] - u[i]) * (v[k] - v[i]) - (u[k] - u[i]) * (v[j] - v[i]);
    if (determinant == 0) {
        return INFINITY;
    }
    double b[3] = {0, ((y[j] - y[i]) * (v[k] - v[i]) - (y[k] - y[i]) * (v[j] - v[i])) / determinant,
                   ((u[j] - u[i]) * (y[k] - y[i]) - (u[k] - u[i]) * (y[j] - y[i])) / determinant};
    b[0] = y[i] - b[1] * u[i] - b[2] * v[i];
    return sum_for(problem, b, 3);
}

static double least_sum_of_every_vertex(const Problem *problem) {
    double least = INFINITY;
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j < i; j++) {
            for (size_t k = 0; k < j; k++) {
                least = fmin(least, sum_through(problem, i, j, k));
            }
        }
    }
    return least;
}

/* Whole numbers give replicates, ties and rows that share a plane. The last two columns add
 * nothing to the first three. */
static Problem random_problem(Random *random, bool whole) {
    Problem problem = {0};
    for (size_t i = 0; i < ROWS; i++) {
        double drawn[4];
        for (size_t k = 0; k < AMS_LENGTH(drawn); k++) {
            drawn[k] = whole ? (double)ams_random_below(random, 3) : ams_random_normal(random);
        }
        problem.x[0][i] = 1;
        problem.x[1][i] = drawn[0];
        problem.x[2][i] = 1000 * drawn[1];
        problem.x[3][i] = 0.3 - 0.7 * drawn[0] + 0.1 * drawn[1];
        problem.y[i] = drawn[2];
        problem.weights[i] = whole ? 1 : exp(2 * drawn[3]);
    }
    return problem;
}

START_TEST(finds_the_best_of_all_vertices) {
    Random random = ams_random_stream(1, (uint64_t)_i);
    for (size_t trial = 0; trial < 1000; trial++) {
        Problem problem = random_problem(&random, _i);
        double least = least_sum_of_every_vertex(&problem);
        NEAR(least_sum(&problem, 3), least, 1e-8 * (1 + least));
        NEAR(least_sum(&problem, MOST_COLUMNS), least, 1e-8 * (1 + least));
    }
}
END_TEST

START_TEST(passes_through_an_exact_plane_and_ignores_one_outlier) {
    Random random = ams_random_stream(2, 0);
    Problem problem = random_problem(&random, true);
    for (size_t i = 0; i < ROWS; i++) {
        problem.y[i] = 2 - 3 * problem.x[1][i] + 0.004 * problem.x[2][i] + (i == 5 ? 100 : 0);
    }
    double b[3] = {0};
    OK(ams_least_absolute(job, &problem.x[0][0], problem.y, problem.weights, ROWS, 3, b));
    NEAR(b[0], 2, 1e-12);
    NEAR(b[1], -3, 1e-12);
    NEAR(b[2], 0.004, 1e-15);
}
END_TEST

START_TEST(fits_fewer_rows_than_columns) {
    const double x[] = {1, 1, 2, 5, -1, 3};
    double b[3] = {0};
    OK(ams_least_absolute(job, x, (double[]){4, 9}, (double[]){1, 1}, 2, 3, b));
    NEAR(b[0] + 2 * b[1] - b[2], 4, 1e-12);
    NEAR(b[0] + 5 * b[1] + 3 * b[2], 9, 1e-12);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, finds_the_best_of_all_vertices, 0, 2);
    tcase_add_test(tests, passes_through_an_exact_plane_and_ignores_one_outlier);
    tcase_add_test(tests, fits_fewer_rows_than_columns);
}
