#include "optim/swarm/swarm.h"

#include <math.h>
#include <string.h>

void ams_flock_scatter(Flock *flock, double *x) {
    for (size_t d = 0; d < flock->size; d++) {
        x[d] = flock->problem->bound * ams_flock_either_way(flock);
    }
}

double ams_flock_try(Flock *flock, double *x) {
    double bound = flock->problem->bound;
    for (size_t d = 0; d < flock->size; d++) {
        double above = x[d] > -bound ? x[d] : -bound;
        x[d] = above < bound ? above : bound;
    }
    double cost = flock->problem->cost(flock->problem->data, x);
    if (cost < flock->best_cost) {
        flock->best_cost = cost;
        memcpy(flock->best, x, flock->size * sizeof *x);
    }
    return cost;
}

void ams_flock_settle(Flock *flock) {
    for (size_t i = 0; i < flock->agents; i++) {
        flock->costs[i] = ams_flock_try(flock, ams_flock_agent(flock, i));
    }
}

void ams_flock_rank(const Flock *flock, Ranked *ranked) {
    for (size_t i = 0; i < flock->agents; i++) {
        ranked[i] = (Ranked){flock->costs[i], i};
    }
    ams_sort_ranked(ranked, flock->agents);
}

double ams_flock_distance(const Flock *flock, const double *a, const double *b) {
    double squares = 0;
    for (size_t d = 0; d < flock->size; d++) {
        squares += ams_square(a[d] - b[d]);
    }
    return sqrt(squares);
}

ams_status ams_swarm_minimise(Job *job, const Swarm *swarm, const SwarmProblem *problem,
                              Random random, double *best, double *curve) {
    Arena *scratch = &job->scratch;
    Arena mark = *scratch;
    Flock flock = {.problem = problem,
                   .agents = problem->agents,
                   .size = problem->size,
                   .random = random,
                   .x = AMS_NEW(scratch, problem->agents * problem->size, double),
                   .costs = AMS_NEW(scratch, problem->agents, double),
                   .best = best,
                   .best_cost = INFINITY};
    AMS_TRY(ams_arena_status(scratch));
    for (size_t i = 0; i < flock.agents; i++) {
        ams_flock_scatter(&flock, ams_flock_agent(&flock, i));
    }
    ams_flock_settle(&flock);
    void *memory = swarm->start(scratch, &flock);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t t = 0; t < problem->iterations; t++) {
        AMS_TRY(ams_job_poll(job));
        flock.left = 1 - (double)(t + 1) / (double)problem->iterations;
        swarm->iterate(&flock, memory);
        curve[t] = flock.best_cost;
    }
    ams_arena_rewind(scratch, mark);
    return AMS_OK;
}
