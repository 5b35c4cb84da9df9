/* Sequential minimal optimisation: each step raises one coefficient and lowers another. The pair is
 * chosen by second-order gain (Fan, Chen and Lin 2005). */
#include "models/kernel/svr_solver.h"

#include "tensor/kernels.h"

#include <math.h>

enum { MOST_STEPS = 10000000 };

/* Replicates have no curvature between them. */
static const double LEAST_CURVATURE = 1e-12;

typedef struct {
    const SvrProblem *problem;
    double *b;
    double *errors;   /* K b - y */
    double *diagonal; /* of K */
    double *cache;
    size_t slots, next_slot;
    size_t *slot_of_row, *row_in_slot; /* a row is cached if the two agree */
} Solver;

/* Valid until the next call, since the oldest row makes way. */
static const double *kernel_row(Solver *solver, size_t row) {
    const SvrProblem *problem = solver->problem;
    if (solver->row_in_slot[solver->slot_of_row[row]] != row) {
        size_t slot = solver->next_slot;
        solver->next_slot = (slot + 1) % solver->slots;
        solver->slot_of_row[row] = slot;
        solver->row_in_slot[slot] = row;
        problem->kernel_row(problem->data, row, solver->cache + slot * problem->stride);
    }
    return solver->cache + solver->slot_of_row[row] * problem->stride;
}

/* Fills in all of the solver but its problem and coefficients. */
static ams_status start(Job *job, Solver *solver) {
    Arena *scratch = &job->scratch;
    const SvrProblem *problem = solver->problem;
    solver->slots = ams_min_size(problem->cached_rows, problem->count);
    solver->errors = AMS_NEW(scratch, problem->count, double);
    solver->diagonal = AMS_NEW(scratch, problem->count, double);
    solver->cache = AMS_NEW(scratch, solver->slots * problem->stride, double);
    solver->slot_of_row = AMS_NEW(scratch, problem->count, size_t);
    solver->row_in_slot = AMS_NEW(scratch, solver->slots, size_t);
    AMS_TRY(ams_arena_status(scratch));
    solver->row_in_slot[0] = SIZE_MAX;
    for (size_t i = 0; i < problem->count; i++) {
        AMS_TRY(ams_job_poll(job));
        solver->errors[i] = -problem->y[i];
        solver->diagonal[i] = kernel_row(solver, i)[i];
    }
    return AMS_OK;
}

/* The objective's slope in coefficient i, just above its value and just below. At a bound it is
 * infinite. */
static inline double slope_above(const Solver *solver, size_t i) {
    const SvrProblem *problem = solver->problem;
    double slope = solver->errors[i] + (solver->b[i] >= 0 ? problem->epsilon : -problem->epsilon);
    return solver->b[i] < problem->cost ? slope : INFINITY;
}

static inline double slope_below(const Solver *solver, size_t i) {
    const SvrProblem *problem = solver->problem;
    double slope = solver->errors[i] + (solver->b[i] > 0 ? problem->epsilon : -problem->epsilon);
    return solver->b[i] > -problem->cost ? slope : -INFINITY;
}

/* At the optimum, no slope below is greater than any slope above, and minus the bias lies between.
 */
typedef struct {
    size_t rising;
    double least_above, most_below;
} Extremes;

static Extremes find_extremes(const Solver *solver) {
    Extremes extremes = {0, INFINITY, -INFINITY};
    for (size_t i = 0; i < solver->problem->count; i++) {
        double above = slope_above(solver, i);
        double below = slope_below(solver, i);
        if (above < extremes.least_above) {
            extremes.least_above = above;
            extremes.rising = i;
        }
        extremes.most_below = below > extremes.most_below ? below : extremes.most_below;
    }
    return extremes;
}

static inline double curvature(const Solver *solver, const double *row, size_t i, size_t j) {
    double sum = solver->diagonal[i] + solver->diagonal[j] - 2 * row[j];
    return sum > LEAST_CURVATURE ? sum : LEAST_CURVATURE;
}

static size_t best_partner(const Solver *solver, const Extremes *extremes, const double *row) {
    size_t best = 0;
    double best_gain = 0;
    for (size_t j = 0; j < solver->problem->count; j++) {
        double fall = slope_below(solver, j) - extremes->least_above;
        double gain = fall * fabs(fall) / curvature(solver, row, extremes->rising, j);
        if (gain > best_gain) {
            best_gain = gain;
            best = j;
        }
    }
    return best;
}

/* A step ends exactly on a bound, or on the kink at zero, if it meets one. */
static void take_step(Solver *solver, const Extremes *extremes) {
    const SvrProblem *problem = solver->problem;
    double *b = solver->b;
    size_t i = extremes->rising;
    const double *row = kernel_row(solver, i);
    size_t j = best_partner(solver, extremes, row);
    double top = b[i] < 0 ? 0 : problem->cost;
    double bottom = b[j] > 0 ? 0 : -problem->cost;
    double step = (slope_below(solver, j) - extremes->least_above) / curvature(solver, row, i, j);
    step = fmin(step, fmin(top - b[i], b[j] - bottom));
    b[i] = step == top - b[i] ? top : b[i] + step;
    b[j] = step == b[j] - bottom ? bottom : b[j] - step;
    ams_kernels()->add_scaled(solver->errors, row, step, problem->count);
    ams_kernels()->add_scaled(solver->errors, kernel_row(solver, j), -step, problem->count);
}

ams_status ams_svr_solve(Job *job, const SvrProblem *problem, double *b, double *bias) {
    Solver solver = {.problem = problem, .b = b};
    AMS_TRY(start(job, &solver));
    for (size_t steps = 0; steps < MOST_STEPS; steps++) {
        Extremes extremes = find_extremes(&solver);
        if (extremes.most_below - extremes.least_above < problem->tolerance) {
            *bias = -(extremes.most_below + extremes.least_above) / 2;
            return AMS_OK;
        }
        AMS_TRY(ams_job_poll(job));
        take_step(&solver, &extremes);
    }
    return AMS_FAIL(job, AMS_ERROR_NUMERIC,
                    "the support vectors did not settle; lower option 'c' or option 'gamma', or "
                    "raise option 'tolerance'");
}
