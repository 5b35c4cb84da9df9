/* The slime mould algorithm, SMA (Li, Chen, Wang, Heidari and Mirjalili 2020). */
#include "optim/swarm/swarm.h"

#include <math.h>

static const double RESTART_CHANCE = 0.03;

static void *start(Arena *arena, const Flock *flock) {
    return AMS_NEW(arena, flock->agents, Ranked);
}

static double anyones(Flock *flock, size_t coordinate) {
    return ams_flock_agent(flock, ams_random_below(&flock->random, flock->agents))[coordinate];
}

/* Each coordinate goes to best + vb (W xA - xB), where W = 1 + U feedback, or else to vc x. */
static void move(Flock *flock, size_t agent, double feedback) {
    double *x = ams_flock_agent(flock, agent);
    double approach_chance = tanh(fabs(flock->costs[agent] - flock->best_cost));
    double reach = atanh(flock->left);
    for (size_t d = 0; d < flock->size; d++) {
        if (ams_random_uniform(&flock->random) < approach_chance) {
            double weight = 1 + ams_random_uniform(&flock->random) * feedback;
            double a = anyones(flock, d);
            double b = anyones(flock, d);
            x[d] = flock->best[d] + reach * ams_flock_either_way(flock) * (weight * a - b);
        } else {
            x[d] *= flock->left * ams_flock_either_way(flock);
        }
    }
}

static void iterate(Flock *flock, void *memory) {
    Ranked *ranked = memory;
    ams_flock_rank(flock, ranked);
    double span = ranked[flock->agents - 1].key - ranked[0].key;
    for (size_t rank = 0; rank < flock->agents; rank++) {
        size_t agent = ranked[rank].index;
        double feedback = span > 0 ? log10(1 + (ranked[rank].key - ranked[0].key) / span) : 0;
        if (ams_random_uniform(&flock->random) < RESTART_CHANCE) {
            ams_flock_scatter(flock, ams_flock_agent(flock, agent));
        } else {
            move(flock, agent, 2 * rank < flock->agents ? feedback : -feedback);
        }
    }
    ams_flock_settle(flock);
}

const Swarm ams_slime_mould = {start, iterate};
