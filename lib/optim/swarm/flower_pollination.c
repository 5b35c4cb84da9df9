/* The flower pollination algorithm, FPA (Yang 2012). */
#include "optim/swarm/swarm.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double GLOBAL_CHANCE = 0.8;
static const double LEVY_SCALE = 0.01;

/* Mantegna's deviation for the exponent b = 1.5:
 * (gamma(1 + b) sin(pi b / 2) / (gamma((1 + b) / 2) b 2^((b - 1) / 2)))^(1 / b). */
static const double LEVY_DEVIATION = 0.6965745025576968;

static void *start(Arena *arena, const Flock *flock) {
    return AMS_NEW(arena, flock->size, double);
}

/* u / |v|^(1 / b), for normal u and v. */
static double levy_step(Random *random) {
    double u = LEVY_DEVIATION * ams_random_normal(random);
    double v = ams_random_normal(random);
    return LEVY_SCALE * u / cbrt(v * v + DBL_MIN);
}

static void pollinate_globally(Flock *flock, const double *x, double *trial) {
    for (size_t d = 0; d < flock->size; d++) {
        trial[d] = x[d] + levy_step(&flock->random) * (flock->best[d] - x[d]);
    }
}

static void pollinate_locally(Flock *flock, const double *x, double *trial) {
    size_t j = ams_random_below(&flock->random, flock->agents);
    size_t k = (j + 1 + ams_random_below(&flock->random, flock->agents - 1)) % flock->agents;
    double share = ams_random_uniform(&flock->random);
    for (size_t d = 0; d < flock->size; d++) {
        trial[d] = x[d] + share * (ams_flock_agent(flock, j)[d] - ams_flock_agent(flock, k)[d]);
    }
}

static void iterate(Flock *flock, void *memory) {
    double *trial = memory;
    for (size_t i = 0; i < flock->agents; i++) {
        double *x = ams_flock_agent(flock, i);
        if (ams_random_uniform(&flock->random) < GLOBAL_CHANCE) {
            pollinate_globally(flock, x, trial);
        } else {
            pollinate_locally(flock, x, trial);
        }
        double cost = ams_flock_try(flock, trial);
        if (cost <= flock->costs[i]) {
            flock->costs[i] = cost;
            memcpy(x, trial, flock->size * sizeof *x);
        }
    }
}

const Swarm ams_flower_pollination = {start, iterate};
