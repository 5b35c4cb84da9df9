/* Stochastic gradient rules, for networks. */
#ifndef AMS_OPTIM_GRADIENT_H
#define AMS_OPTIM_GRADIENT_H

#include "base/arena.h"

#define AMS_GRADIENT_RULES "adam nadam adamw adamax rmsprop adagrad sgd"

/* In the order of those names. */
typedef enum {
    GRADIENT_ADAM,
    GRADIENT_NADAM,
    GRADIENT_ADAMW,
    GRADIENT_ADAMAX,
    GRADIENT_RMSPROP,
    GRADIENT_ADAGRAD,
    GRADIENT_SGD
} GradientRule;

typedef struct {
    GradientRule rule;
    double learning_rate;
    size_t count, steps;
    double momentum_product; /* Nadam's */
    float *mean, *square;
} Stepper;

ams_status ams_stepper_start(Arena *arena, GradientRule rule, double learning_rate, size_t count,
                             Stepper *stepper);

void ams_stepper_step(Stepper *stepper, const float *gradient, float *weights);

#endif
