/* The krill herd algorithm, KH, with crossover (Gandomi and Alavi 2012). */
#include "optim/swarm/swarm.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double INDUCED_SPEED = 0.01;
static const double FORAGING_SPEED = 0.02;
static const double DIFFUSION_SPEED = 0.005;
static const double SENSING_SHARE = 0.2; /* of the mean distance to the others */
static const double CROSSOVER_RATE = 0.2;
static const double STEP_SHARE = 0.5; /* of a coordinate's range */

typedef struct {
    double *motions; /* induced plus foraging, which have the same inertia */
    double *own_bests, *own_best_costs;
    double *distances; /* from one krill to each */
    double *food;
    double food_cost;
    double cost_span; /* from the best ever to the worst now */
} Herd;

static void *start(Arena *arena, const Flock *flock) {
    size_t cells = flock->agents * flock->size;
    Herd herd = {.motions = AMS_NEW(arena, cells, double),
                 .own_bests = AMS_COPY(arena, flock->x, cells, double),
                 .own_best_costs = AMS_COPY(arena, flock->costs, flock->agents, double),
                 .distances = AMS_NEW(arena, flock->agents, double),
                 .food = AMS_NEW(arena, flock->size, double)};
    return AMS_COPY(arena, &herd, 1, Herd);
}

/* The food lies at the centre of the herd, weighted by 1 / cost. */
static void survey(Flock *flock, Herd *herd) {
    double total = 0;
    double worst = 0;
    memset(herd->food, 0, flock->size * sizeof *herd->food);
    for (size_t i = 0; i < flock->agents; i++) {
        double weight = 1 / (flock->costs[i] + DBL_EPSILON);
        total += weight;
        worst = fmax(worst, flock->costs[i]);
        for (size_t d = 0; d < flock->size; d++) {
            herd->food[d] += weight / total * (ams_flock_agent(flock, i)[d] - herd->food[d]);
        }
    }
    herd->food_cost = ams_flock_try(flock, herd->food);
    herd->cost_span = worst - flock->best_cost;
}

/* How much better a cost is than a krill's own, in spans of the herd's costs. */
static double advantage(const Flock *flock, const Herd *herd, size_t krill, double cost) {
    return herd->cost_span > 0 ? (flock->costs[krill] - cost) / herd->cost_span : 0;
}

/* Adds motion towards a better place, or away from a worse one. */
static void attract(const Flock *flock, const Herd *herd, size_t krill, const double *place,
                    double cost, double speed) {
    const double *x = ams_flock_agent(flock, krill);
    double pull = speed * advantage(flock, herd, krill, cost) /
                  (ams_flock_distance(flock, x, place) + DBL_EPSILON);
    for (size_t d = 0; d < flock->size; d++) {
        herd->motions[krill * flock->size + d] += pull * (place[d] - x[d]);
    }
}

static void induce(Flock *flock, const Herd *herd, size_t krill) {
    double radius = 0;
    for (size_t j = 0; j < flock->agents; j++) {
        herd->distances[j] =
            ams_flock_distance(flock, ams_flock_agent(flock, krill), ams_flock_agent(flock, j));
        radius += SENSING_SHARE * herd->distances[j] / (double)flock->agents;
    }
    for (size_t j = 0; j < flock->agents; j++) {
        if (herd->distances[j] < radius) {
            attract(flock, herd, krill, ams_flock_agent(flock, j), flock->costs[j], INDUCED_SPEED);
        }
    }
    double zeal = 2 * (ams_random_uniform(&flock->random) + 1 - flock->left);
    attract(flock, herd, krill, flock->best, flock->best_cost, INDUCED_SPEED * zeal);
}

static void forage(const Flock *flock, const Herd *herd, size_t krill) {
    double *own_best = herd->own_bests + krill * flock->size;
    if (flock->costs[krill] < herd->own_best_costs[krill]) {
        herd->own_best_costs[krill] = flock->costs[krill];
        memcpy(own_best, ams_flock_agent(flock, krill), flock->size * sizeof *own_best);
    }
    attract(flock, herd, krill, herd->food, herd->food_cost, FORAGING_SPEED * 2 * flock->left);
    attract(flock, herd, krill, own_best, herd->own_best_costs[krill], FORAGING_SPEED);
}

/* The worse a krill is, the more of its coordinates it takes from others. */
static void swim(Flock *flock, const Herd *herd, size_t krill) {
    double *x = ams_flock_agent(flock, krill);
    double step = STEP_SHARE * 2 * flock->problem->bound;
    double crossover = CROSSOVER_RATE * advantage(flock, herd, krill, flock->best_cost);
    for (size_t d = 0; d < flock->size; d++) {
        if (ams_random_uniform(&flock->random) < crossover) {
            x[d] = ams_flock_agent(flock, ams_random_below(&flock->random, flock->agents))[d];
        }
        double diffusion = DIFFUSION_SPEED * flock->left * ams_flock_either_way(flock);
        x[d] += step * (herd->motions[krill * flock->size + d] + diffusion);
    }
}

static void iterate(Flock *flock, void *memory) {
    Herd *herd = memory;
    double inertia = 0.1 + 0.8 * flock->left;
    survey(flock, herd);
    for (size_t at = 0; at < flock->agents * flock->size; at++) {
        herd->motions[at] *= inertia;
    }
    for (size_t i = 0; i < flock->agents; i++) {
        induce(flock, herd, i);
        forage(flock, herd, i);
    }
    for (size_t i = 0; i < flock->agents; i++) {
        swim(flock, herd, i);
    }
    ams_flock_settle(flock);
}

const Swarm ams_krill_herd = {start, iterate};
