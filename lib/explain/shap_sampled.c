/* SHAP values from random orders of the factors, for models with too many for exact ones. Each
 * order walks from a background setting to the row, changing one factor at a step. Walking it
 * backwards too makes the result exact for main effects and pairwise interactions. */
#include "base/parallel.h"
#include "explain/shap.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ShapProblem *problem;
    double *values, *errors;
} Sampling;

static void reverse(size_t *order, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        size_t item = order[i];
        order[i] = order[count - 1 - i];
        order[count - 1 - i] = item;
    }
}

typedef struct {
    const ShapProblem *problem;
    const double *row;
    size_t *order;
    double *steps;
    Predicted predicted;
    Random random;
} Walker;

/* Draws an order of the factors that differ, since the others gain nothing. Returns how many. */
static size_t draw_order(Walker *walker, const double *start, size_t factors) {
    size_t moves = 0;
    ams_random_order(&walker->random, walker->order, factors);
    for (size_t s = 0; s < factors; s++) {
        size_t j = walker->order[s];
        walker->order[moves] = j;
        moves += start[j] != walker->row[j];
    }
    return moves;
}

static void lay_walk(const Walker *walker, const double *start, size_t factors, size_t moves) {
    double *steps = memcpy(walker->steps, start, factors * sizeof *steps);
    for (size_t s = 0; s < moves; s++, steps += factors) {
        memcpy(steps + factors, steps, factors * sizeof *steps);
        steps[factors + walker->order[s]] = walker->row[walker->order[s]];
    }
}

/* Sets `gains` (factors x targets) to the mean over one random order and its reverse. */
static ams_status walk_both_ways(Job *job, Walker *walker, const double *start, double *gains) {
    size_t factors = walker->problem->surrogate->space->count;
    size_t targets = walker->problem->surrogate->targets;
    const double *y = walker->predicted.y;
    memset(gains, 0, factors * targets * sizeof *gains);
    size_t moves = draw_order(walker, start, factors);
    for (int way = 0; way < 2; way++) {
        lay_walk(walker, start, factors, moves);
        AMS_TRY(ams_surrogate_predict(job, walker->problem->surrogate, walker->steps, moves + 1,
                                      NULL, &walker->predicted));
        for (size_t at = 0; at < moves * targets; at++) {
            gains[walker->order[at / targets] * targets + at % targets] +=
                (y[at + targets] - y[at]) / 2;
        }
        reverse(walker->order, moves);
    }
    return ams_job_poll(job);
}

/* Each background setting is sampled twice, and the difference measures the sampling error. */
static ams_status explain_row(Job *job, size_t row, void *shared) {
    const Sampling *sampling = shared;
    const ShapProblem *problem = sampling->problem;
    Arena *scratch = &job->scratch;
    size_t factors = problem->surrogate->space->count;
    size_t cells = factors * problem->surrogate->targets;
    Walker walker = {problem,
                     problem->rows + row * factors,
                     AMS_NEW(scratch, factors, size_t),
                     AMS_NEW(scratch, (factors + 1) * factors, double),
                     {AMS_NEW(scratch, cells + problem->surrogate->targets, double), NULL},
                     ams_random_stream(problem->seed, 1)}; /* the same orders for every row */
    double *first = AMS_NEW(scratch, cells, double);
    double *second = AMS_NEW(scratch, cells, double);
    AMS_TRY(ams_arena_status(scratch));
    double *values = sampling->values + row * cells;
    double *errors = sampling->errors + row * cells;
    double share = 0.5 / (double)problem->background_count;
    for (size_t b = 0; b < problem->background_count; b++) {
        AMS_TRY(walk_both_ways(job, &walker, problem->background + b * factors, first));
        AMS_TRY(walk_both_ways(job, &walker, problem->background + b * factors, second));
        for (size_t at = 0; at < cells; at++) {
            values[at] += share * (first[at] + second[at]);
            errors[at] = hypot(errors[at], share * (first[at] - second[at]));
        }
    }
    return AMS_OK;
}

ams_status ams_shap_sampled(Job *job, const ShapProblem *problem, double *values, double *errors) {
    return ams_parallel(job, problem->row_count, explain_row, &(Sampling){problem, values, errors});
}
