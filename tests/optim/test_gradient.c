#include "optim/gradient.h"
#include "optim/quasi_newton.h"
#include "support/harness.h"

/* 25 steps on x⁴ + xy + y² from (1, -2), by PyTorch 2.13 with a rate of 0.05, an epsilon of 1e-7,
 * and 0.9 as RMSprop's decay. */
static const double PEER[][2] = {
    [GRADIENT_ADAM] = {0.6581015, -0.8369580},    [GRADIENT_NADAM] = {0.6473671, -1.0325428},
    [GRADIENT_ADAMW] = {0.6543722, -0.8215040},   [GRADIENT_ADAMAX] = {0.6505872, -0.9581532},
    [GRADIENT_RMSPROP] = {0.5528094, -0.6437762}, [GRADIENT_ADAGRAD] = {0.7596052, -1.5856615},
    [GRADIENT_SGD] = {0.5203951, -0.4234059},
};

START_TEST(each_rule_follows_pytorch) {
    Stepper stepper;
    float w[] = {1, -2};
    OK(ams_stepper_start(&job->scratch, (GradientRule)_i, 0.05, 2, &stepper));
    for (int step = 0; step < 25; step++) {
        ams_stepper_step(&stepper, (float[]){4 * w[0] * w[0] * w[0] + w[1], w[0] + 2 * w[1]}, w);
    }
    NEAR(w[0], PEER[_i][0], 2e-5);
    NEAR(w[1], PEER[_i][1], 2e-5);
}
END_TEST

static double rosenbrock(void *unused, const double *x, double *gradient) {
    (void)unused;
    double valley = x[1] - x[0] * x[0];
    gradient[0] = -400 * x[0] * valley - 2 * (1 - x[0]);
    gradient[1] = 200 * valley;
    return 100 * valley * valley + ams_square(1 - x[0]);
}

START_TEST(quasi_newton_finds_rosenbrocks_minimum_within_bounds) {
    double limit = _i ? 0.5 : 5;
    double x[] = {-1.2, 1};
    double value = 0;
    Minimisation problem = {.function = rosenbrock,
                            .size = 2,
                            .lower = (double[]){-5, -5},
                            .upper = (double[]){limit, 5},
                            .most_evaluations = 500,
                            .tolerance = 1e-12};
    OK(ams_minimise(job, &problem, x, &value));
    NEAR(x[0], fmin(limit, 1), 1e-4);
    NEAR(x[1], x[0] * x[0], 1e-4);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_rule_follows_pytorch, 0, AMS_LENGTH(PEER));
    tcase_add_loop_test(tests, quasi_newton_finds_rosenbrocks_minimum_within_bounds, 0, 2);
}
