/* The two-loop recursion of Nocedal (1980) gives the direction. A variable that its gradient holds
 * against a bound is left out of it, and the line search follows the path that the bounds bend. */
#include "optim/quasi_newton.h"

#include "tensor/linalg.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_REMEMBERED = 20, STALLED_STEPS = 4, MOST_TRIALS = 30 };

/* Wolfe's conditions: a step gains this share of what the slope promises, and flattens it so far.
 */
static const double LEAST_GAIN = 1e-4;
static const double MOST_SLOPE = 0.9;

typedef struct {
    double *x, *gradient;
    double value;
} Iterate;

/* A step, and the change of the gradient over it. */
typedef struct {
    double *step, *change;
    double curvature; /* their product */
} Secant;

typedef struct {
    Job *job;
    const Minimisation *problem;
    Iterate here, next, trial;
    double *direction;
    Secant secants[MOST_REMEMBERED]; /* the newest first */
    size_t secant_count, most_secants;
    size_t evaluations;
} Descent;

static void add_multiple(double *restrict to, double weight, const double *restrict from,
                         size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] += weight * from[i];
    }
}

static double within_bounds(const Minimisation *problem, size_t i, double x) {
    return problem->lower ? fmin(fmax(x, problem->lower[i]), problem->upper[i]) : x;
}

/* Whether a bound stops variable i from moving that way. */
static bool is_blocked(const Minimisation *problem, const double *x, size_t i, double way) {
    return problem->lower && (way < 0 ? x[i] <= problem->lower[i] : x[i] >= problem->upper[i]);
}

static void evaluate(Descent *descent, Iterate *point) {
    const Minimisation *problem = descent->problem;
    descent->evaluations++;
    point->value = problem->function(problem->data, point->x, point->gradient);
    if (!isfinite(point->value) ||
        !isfinite(ams_inner_product(point->gradient, point->gradient, problem->size))) {
        point->value = INFINITY;
    }
}

static bool may_go_on(Descent *descent) {
    return descent->evaluations < descent->problem->most_evaluations &&
           ams_job_poll(descent->job) == AMS_OK;
}

static void apply_inverse_hessian(const Descent *descent, double *vector) {
    size_t size = descent->problem->size;
    const Secant *secants = descent->secants;
    double weights[MOST_REMEMBERED];
    for (size_t k = 0; k < descent->secant_count; k++) {
        weights[k] = ams_inner_product(secants[k].step, vector, size) / secants[k].curvature;
        add_multiple(vector, -weights[k], secants[k].change, size);
    }
    double scale =
        descent->secant_count > 0
            ? secants->curvature / ams_inner_product(secants->change, secants->change, size)
            : 1 / fmax(sqrt(ams_inner_product(vector, vector, size)), DBL_MIN);
    for (size_t i = 0; i < size; i++) {
        vector[i] *= scale;
    }
    for (size_t k = descent->secant_count; k-- > 0;) {
        double back = ams_inner_product(secants[k].change, vector, size) / secants[k].curvature;
        add_multiple(vector, weights[k] - back, secants[k].step, size);
    }
}

static void choose_direction(Descent *descent) {
    const Minimisation *problem = descent->problem;
    const Iterate *here = &descent->here;
    double *direction = descent->direction;
    for (size_t i = 0; i < problem->size; i++) {
        direction[i] = is_blocked(problem, here->x, i, -here->gradient[i]) ? 0 : -here->gradient[i];
    }
    apply_inverse_hessian(descent, direction);
    for (size_t i = 0; i < problem->size; i++) {
        if (is_blocked(problem, here->x, i, -here->gradient[i]) ||
            is_blocked(problem, here->x, i, direction[i])) {
            direction[i] = 0;
        }
    }
}

/* A place on the path, with the function's value and slope there. */
typedef struct {
    double length, value, slope;
} Probe;

static Probe probe_at(Descent *descent, double length) {
    const Minimisation *problem = descent->problem;
    Iterate *trial = &descent->trial;
    const double *direction = descent->direction;
    for (size_t i = 0; i < problem->size; i++) {
        trial->x[i] = within_bounds(problem, i, descent->here.x[i] + length * direction[i]);
    }
    evaluate(descent, trial);
    double slope = 0;
    for (size_t i = 0; i < problem->size; i++) {
        slope +=
            is_blocked(problem, trial->x, i, direction[i]) ? 0 : trial->gradient[i] * direction[i];
    }
    return (Probe){length, trial->value, slope};
}

/* The minimum of the cubic through both, kept away from their ends. */
static double length_between(Probe near, Probe far) {
    double width = far.length - near.length;
    double bend = near.slope + far.slope - 3 * (far.value - near.value) / width;
    double root = sqrt(bend * bend - near.slope * far.slope);
    double share = 1 - (far.slope + root - bend) / (far.slope - near.slope + 2 * root);
    return near.length + width * (isfinite(share) ? fmin(fmax(share, 0.1), 0.7) : 0.3);
}

static void swap(Iterate *a, Iterate *b) {
    Iterate first = *a;
    *a = *b;
    *b = first;
}

/* Returns whether it found a lower point, which is then `next`. */
static bool search_line(Descent *descent) {
    double slope =
        ams_inner_product(descent->here.gradient, descent->direction, descent->problem->size);
    Probe near = {0, descent->here.value, slope};
    Probe far = {INFINITY, INFINITY, 0};
    double length = 1;
    for (int trial = 0; slope < 0 && trial < MOST_TRIALS && may_go_on(descent); trial++) {
        Probe probe = probe_at(descent, length);
        if (probe.value < near.value &&
            probe.value <= descent->here.value + LEAST_GAIN * length * slope) {
            near = probe;
            swap(&descent->next, &descent->trial);
            if (probe.slope >= MOST_SLOPE * slope || isfinite(far.length)) {
                break;
            }
        } else {
            far = probe;
        }
        length = isfinite(far.length) ? length_between(near, far) : 4 * length;
        if (-slope * (length - near.length) <= DBL_EPSILON * fabs(near.value)) {
            break; /* any gain would be lost in rounding */
        }
    }
    return near.length > 0;
}

/* A step along which the function does not curve upwards would spoil the approximation. */
static void remember_step(Descent *descent) {
    size_t size = descent->problem->size;
    size_t last = descent->most_secants - 1;
    Secant secant = descent->secants[last];
    descent->secant_count = ams_min_size(descent->secant_count, last);
    for (size_t i = 0; i < size; i++) {
        secant.step[i] = descent->next.x[i] - descent->here.x[i];
        bool was_held = descent->problem->lower && descent->direction[i] == 0;
        secant.change[i] = was_held ? 0 : descent->next.gradient[i] - descent->here.gradient[i];
    }
    secant.curvature = ams_inner_product(secant.step, secant.change, size);
    if (secant.curvature >
            -DBL_EPSILON * ams_inner_product(secant.step, descent->here.gradient, size) &&
        secant.curvature > 0) {
        memmove(descent->secants + 1, descent->secants, last * sizeof secant);
        descent->secants[0] = secant;
        descent->secant_count++;
    }
}

static void descend(Descent *descent) {
    double at_last_gain = descent->here.value;
    for (int stalled = 0; stalled < STALLED_STEPS && may_go_on(descent); stalled++) {
        choose_direction(descent);
        if (search_line(descent)) {
            remember_step(descent);
            swap(&descent->here, &descent->next);
        } else if (descent->secant_count > 0) {
            descent->secant_count = 0; /* try straight downhill before giving up */
        } else {
            return;
        }
        if (descent->here.value < at_last_gain - descent->problem->tolerance) {
            at_last_gain = descent->here.value;
            stalled = -1;
        }
    }
}

static Iterate new_iterate(Arena *arena, size_t size) {
    return (Iterate){AMS_NEW(arena, size, double), AMS_NEW(arena, size, double), INFINITY};
}

ams_status ams_minimise(Job *job, const Minimisation *problem, double *x, double *value) {
    size_t size = problem->size;
    Arena memory = {0};
    Descent descent = {
        .job = job,
        .problem = problem,
        .here = new_iterate(&memory, size),
        .next = new_iterate(&memory, size),
        .trial = new_iterate(&memory, size),
        .direction = AMS_NEW(&memory, size, double),
        /* With thousands of variables, a long memory costs more than the function does. */
        .most_secants = size < 1000 ? MOST_REMEMBERED : 8,
    };
    for (size_t k = 0; k < descent.most_secants; k++) {
        descent.secants[k].step = AMS_NEW(&memory, size, double);
        descent.secants[k].change = AMS_NEW(&memory, size, double);
    }
    ams_status status = ams_arena_status(&memory);
    if (status == AMS_OK) {
        for (size_t i = 0; i < size; i++) {
            descent.here.x[i] = within_bounds(problem, i, x[i]);
        }
        evaluate(&descent, &descent.here);
        if (isfinite(descent.here.value)) {
            descend(&descent);
        }
        memcpy(x, descent.here.x, size * sizeof *x);
        *value = descent.here.value;
        status = ams_job_poll(job);
    }
    ams_arena_free(&memory);
    return status;
}
