/* Minimisation by a swarm of agents within a box. A swarm is one file that ends in a Swarm. */
#ifndef AMS_OPTIM_SWARM_SWARM_H
#define AMS_OPTIM_SWARM_SWARM_H

#include "base/job.h"
#include "base/random.h"

typedef struct {
    double (*cost)(void *data, const double *x); /* finite, and never negative */
    void *data;
    size_t size;
    double bound;  /* every coordinate stays within this of 0 */
    size_t agents; /* at least 3 */
    size_t iterations;
} SwarmProblem;

typedef struct {
    const SwarmProblem *problem;
    size_t agents, size;
    Random random;
    double left;   /* the share of the iterations still to come: 1 - t/T */
    double *x;     /* agents x size */
    double *costs; /* of each agent where it stands */
    double *best;  /* the best point ever seen */
    double best_cost;
} Flock;

typedef struct {
    /* Makes what the swarm keeps between iterations. The caller checks the arena. */
    void *(*start)(Arena *arena, const Flock *flock);
    /* Moves every agent once, and leaves its cost up to date. */
    void (*iterate)(Flock *flock, void *memory);
} Swarm;

extern const Swarm ams_grey_wolves, ams_slime_mould, ams_gravitational_search,
    ams_flower_pollination, ams_krill_herd;

/* Fills `best` with the best point seen, and `curve` with the least cost after each iteration. */
ams_status ams_swarm_minimise(Job *job, const Swarm *swarm, const SwarmProblem *problem,
                              Random random, double *best, double *curve);

/* ---- For the swarms ---- */

static inline double *ams_flock_agent(const Flock *flock, size_t agent) {
    return flock->x + agent * flock->size;
}

/* Uniform between -1 and 1. */
static inline double ams_flock_either_way(Flock *flock) {
    return 2 * ams_random_uniform(&flock->random) - 1;
}

/* Puts a point anywhere in the box. */
void ams_flock_scatter(Flock *flock, double *x);

/* Brings a point back into the box, returns its cost, and remembers it if it is the best yet. */
double ams_flock_try(Flock *flock, double *x);

/* The same for every agent. */
void ams_flock_settle(Flock *flock);

/* The agents by cost, the best first. */
void ams_flock_rank(const Flock *flock, Ranked *ranked);

double ams_flock_distance(const Flock *flock, const double *a, const double *b);

#endif
