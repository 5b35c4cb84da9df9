/* The gravitational search algorithm, GSA (Rashedi, Nezamabadi-pour and Saryazdi 2009). */
#include "optim/swarm/swarm.h"

#include <float.h>
#include <math.h>

static const double FIRST_GRAVITY = 100;
static const double GRAVITY_DECAY = 20;
static const double LAST_SHARE_ATTRACTING = 0.02;

typedef struct {
    Ranked *masses; /* the heaviest first */
    double *velocities;
} Bodies;

static void *start(Arena *arena, const Flock *flock) {
    Bodies bodies = {AMS_NEW(arena, flock->agents, Ranked),
                     AMS_NEW(arena, flock->agents * flock->size, double)};
    return AMS_COPY(arena, &bodies, 1, Bodies);
}

/* (f - worst) / (best - worst), normalised to a sum of 1, in which the divisor cancels. */
static void weigh(const Flock *flock, Ranked *masses) {
    ams_flock_rank(flock, masses);
    double worst = masses[flock->agents - 1].key;
    double total = 0;
    for (size_t k = 0; k < flock->agents; k++) {
        total += worst - masses[k].key;
    }
    for (size_t k = 0; k < flock->agents; k++) {
        masses[k].key = total > 0 ? (worst - masses[k].key) / total : 1 / (double)flock->agents;
    }
}

/* v = U v + G sum(U Mj (xj - x) / (R + epsilon)), over the heaviest. */
static void accelerate(Flock *flock, const Ranked *masses, size_t heaviest, double gravity,
                       const double *x, double *velocity) {
    for (size_t d = 0; d < flock->size; d++) {
        velocity[d] *= ams_random_uniform(&flock->random);
    }
    for (size_t k = 0; k < heaviest; k++) {
        const double *other = ams_flock_agent(flock, masses[k].index);
        double pull = gravity * masses[k].key / (ams_flock_distance(flock, x, other) + DBL_EPSILON);
        for (size_t d = 0; d < flock->size; d++) {
            velocity[d] += ams_random_uniform(&flock->random) * pull * (other[d] - x[d]);
        }
    }
}

static void iterate(Flock *flock, void *memory) {
    const Bodies *bodies = memory;
    double gravity = FIRST_GRAVITY * exp(-GRAVITY_DECAY * (1 - flock->left));
    double share = LAST_SHARE_ATTRACTING + (1 - LAST_SHARE_ATTRACTING) * flock->left;
    size_t heaviest = ams_max_size(1, (size_t)round(share * (double)flock->agents));
    weigh(flock, bodies->masses);
    for (size_t i = 0; i < flock->agents; i++) {
        accelerate(flock, bodies->masses, heaviest, gravity, ams_flock_agent(flock, i),
                   bodies->velocities + i * flock->size);
    }
    for (size_t at = 0; at < flock->agents * flock->size; at++) {
        flock->x[at] += bodies->velocities[at];
    }
    ams_flock_settle(flock);
}

const Swarm ams_gravitational_search = {start, iterate};
