#include "optim/gradient.h"

#include "tensor/kernels.h"

#include <math.h>

static const double BETA1 = 0.9;
static const double BETA2 = 0.999;
static const double EPSILON = 1e-7;
static const double RMSPROP_DECAY = 0.9;
static const double ADAMW_WEIGHT_DECAY = 0.01;

ams_status ams_stepper_start(Arena *arena, GradientRule rule, double learning_rate, size_t count,
                             Stepper *stepper) {
    *stepper = (Stepper){.rule = rule,
                         .learning_rate = learning_rate,
                         .count = count,
                         .momentum_product = 1,
                         .mean = AMS_NEW(arena, count, float),
                         .square = AMS_NEW(arena, count, float)};
    return ams_arena_status(arena);
}

/* Kingma and Ba 2015. The second moment's bias correction is folded into the rates. */
static UpdateRule adam_with(double m_rate, double g_rate, double step) {
    double correction = sqrt(1 - pow(BETA2, step));
    return (UpdateRule){.momentum = (float)BETA1,
                        .v_keep = (float)BETA2,
                        .v_gain = (float)(1 - BETA2),
                        .w_keep = 1,
                        .m_rate = (float)(m_rate * correction),
                        .g_rate = (float)(g_rate * correction),
                        .epsilon = (float)(EPSILON * correction)};
}

/* Dozat 2016, whose momentum warms up. */
static UpdateRule nadam(Stepper *stepper, double step) {
    double now = BETA1 * (1 - 0.5 * pow(0.96, 0.004 * step));
    double next = BETA1 * (1 - 0.5 * pow(0.96, 0.004 * (step + 1)));
    stepper->momentum_product *= now;
    double product = stepper->momentum_product;
    return adam_with(stepper->learning_rate * next / (1 - product * next),
                     stepper->learning_rate * (1 - now) / (1 - product), step);
}

static UpdateRule rule_for_step(Stepper *stepper, double step) {
    double rate = stepper->learning_rate;
    double unbiased_rate = rate / (1 - pow(BETA1, step));
    UpdateRule rule = {.w_keep = 1, .g_rate = (float)rate, .epsilon = (float)EPSILON};
    switch (stepper->rule) {
    case GRADIENT_ADAM:
        return adam_with(unbiased_rate, 0, step);
    case GRADIENT_NADAM:
        return nadam(stepper, step);
    case GRADIENT_ADAMW:
        rule = adam_with(unbiased_rate, 0, step);
        rule.w_keep = (float)(1 - rate * ADAMW_WEIGHT_DECAY);
        break;
    case GRADIENT_ADAMAX: /* v holds the square of the decaying largest gradient */
        rule.momentum = (float)BETA1;
        rule.v_keep = (float)(BETA2 * BETA2);
        rule.v_peak = 1;
        rule.m_rate = (float)unbiased_rate;
        rule.g_rate = 0;
        break;
    case GRADIENT_RMSPROP:
        rule.v_keep = (float)RMSPROP_DECAY;
        rule.v_gain = (float)(1 - RMSPROP_DECAY);
        break;
    case GRADIENT_ADAGRAD:
        rule.v_keep = 1;
        rule.v_gain = 1;
        break;
    case GRADIENT_SGD:
        rule.epsilon = 1;
        break;
    }
    return rule;
}

void ams_stepper_step(Stepper *stepper, const float *gradient, float *weights) {
    UpdateRule rule = rule_for_step(stepper, (double)++stepper->steps);
    ams_kernels()->update(&rule, gradient, stepper->mean, stepper->square, weights, stepper->count);
}
