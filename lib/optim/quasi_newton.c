#include "optim/quasi_newton.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

enum { STALLED_STEPS = 4 };

/* With thousands of variables, a long memory costs more than the function does. */
static unsigned remembered_steps(size_t size) {
    return size < 1000 ? 20 : 8;
}

typedef struct {
    Job *job;
    const Minimisation *problem;
    nlopt_opt solver;
    double *best_x;
    double *gradient;
    double best;
    double at_last_gain;
    size_t steps_since_gain;
} Search;

static void record(Search *search, const double *x, double value) {
    search->best = value;
    memcpy(search->best_x, x, search->problem->size * sizeof *x);
    search->steps_since_gain++;
    if (value < search->at_last_gain - search->problem->tolerance) {
        search->at_last_gain = value;
        search->steps_since_gain = 0;
    }
}

static double evaluate(unsigned size, const double *x, double *gradient, void *data) {
    Search *search = data;
    double value = search->problem->function(search->problem->data, x, search->gradient);
    if (value < search->best) {
        record(search, x, value);
    }
    if (!isfinite(value)) { /* a wall, from which the line search backs away */
        value = isfinite(search->best) ? search->best + 1e3 : 0;
        memset(search->gradient, 0, size * sizeof *gradient);
    }
    if (gradient) {
        memcpy(gradient, search->gradient, size * sizeof *gradient);
    }
    if (search->steps_since_gain >= STALLED_STEPS || ams_job_poll(search->job) != AMS_OK) {
        nlopt_force_stop(search->solver);
    }
    return value;
}

ams_status ams_minimise(Job *job, const Minimisation *problem, double *x, double *value) {
    double *moving = AMS_COPY(&job->scratch, x, problem->size, double);
    Search search = {.job = job,
                     .problem = problem,
                     .best_x = x,
                     .gradient = AMS_NEW(&job->scratch, problem->size, double),
                     .best = INFINITY,
                     .at_last_gain = INFINITY};
    AMS_TRY(ams_arena_status(&job->scratch));
    search.solver = nlopt_create(NLOPT_LD_LBFGS, (unsigned)problem->size);
    if (!search.solver) {
        return AMS_ERROR_MEMORY;
    }
    nlopt_set_min_objective(search.solver, evaluate, &search);
    if (problem->lower) {
        nlopt_set_lower_bounds(search.solver, problem->lower);
        nlopt_set_upper_bounds(search.solver, problem->upper);
    }
    nlopt_set_maxeval(search.solver, (int)problem->most_evaluations);
    nlopt_set_vector_storage(search.solver, remembered_steps(problem->size));
    /* A line search that fails near the minimum still leaves a good point. */
    nlopt_result outcome = nlopt_optimize(search.solver, moving, value);
    nlopt_destroy(search.solver);
    *value = search.best;
    return outcome == NLOPT_OUT_OF_MEMORY ? AMS_ERROR_MEMORY : ams_job_poll(job);
}
