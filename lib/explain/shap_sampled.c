/* SHAP values from random orders of the factors, for models with too many for exact ones. Each
 * order walks from a background setting to the row, changing one factor at a step. Walking it
 * backwards too makes the result exact for main effects and pairwise interactions. */
#include "base/parallel.h"
#include "explain/shap.h"

#include <string.h>

typedef struct {
    const ShapProblem *problem;
    double *values;
} Sampling;

static void lay_walk(const double *start, const double *row, const size_t *order, size_t factors,
                     double *steps) {
    memcpy(steps, start, factors * sizeof *steps);
    for (size_t s = 0; s < factors; s++, steps += factors) {
        memcpy(steps + factors, steps, factors * sizeof *steps);
        steps[factors + order[s]] = row[order[s]];
    }
}

static void reverse(size_t *order, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        size_t item = order[i];
        order[i] = order[count - 1 - i];
        order[count - 1 - i] = item;
    }
}

static ams_status explain_row(Job *job, size_t row, void *shared) {
    const Sampling *sampling = shared;
    const ShapProblem *problem = sampling->problem;
    size_t factors = problem->surrogate->space->count;
    size_t targets = problem->surrogate->targets;
    size_t walks = problem->background_count * AMS_ORDERS_PER_BACKGROUND;
    size_t *order = AMS_NEW(&job->scratch, factors, size_t);
    double *steps = AMS_NEW(&job->scratch, (factors + 1) * factors, double);
    Predicted out = {AMS_NEW(&job->scratch, (factors + 1) * targets, double), NULL};
    AMS_TRY(ams_arena_status(&job->scratch));
    double *values = sampling->values + row * factors * targets;
    Random random = ams_random_stream(problem->seed, 1); /* the same orders for every row */
    for (size_t walk = 0; walk < walks; walk++) {
        if (walk % 2 == 0) {
            ams_random_order(&random, order, factors);
        } else {
            reverse(order, factors);
        }
        lay_walk(problem->background + walk / AMS_ORDERS_PER_BACKGROUND * factors,
                 problem->rows + row * factors, order, factors, steps);
        AMS_TRY(ams_job_poll(job));
        AMS_TRY(ams_surrogate_predict(job, problem->surrogate, steps, factors + 1, NULL, &out));
        for (size_t at = 0; at < factors * targets; at++) {
            values[order[at / targets] * targets + at % targets] +=
                (out.y[at + targets] - out.y[at]) / (double)walks;
        }
    }
    return AMS_OK;
}

ams_status ams_shap_sampled(Job *job, const ShapProblem *problem, double *values) {
    return ams_parallel(job, problem->row_count, explain_row, &(Sampling){problem, values});
}
