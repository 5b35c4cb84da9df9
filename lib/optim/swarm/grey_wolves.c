/* The grey wolf optimizer, GWO (Mirjalili, Mirjalili and Lewis 2014). */
#include "optim/swarm/swarm.h"

#include <math.h>
#include <string.h>

enum { LEADERS = 3 };

/* The three best points ever seen, the best first. */
typedef struct {
    double *x;
    double costs[LEADERS];
} Leaders;

static void *start(Arena *arena, const Flock *flock) {
    Leaders leaders = {AMS_NEW(arena, LEADERS * flock->size, double),
                       {INFINITY, INFINITY, INFINITY}};
    return AMS_COPY(arena, &leaders, 1, Leaders);
}

static void challenge(Leaders *leaders, const double *x, double cost, size_t size) {
    for (size_t rank = LEADERS; rank-- > 0 && cost < leaders->costs[rank];) {
        double *place = leaders->x + rank * size;
        if (rank + 1 < LEADERS) {
            leaders->costs[rank + 1] = leaders->costs[rank];
            memcpy(place + size, place, size * sizeof *x);
        }
        leaders->costs[rank] = cost;
        memcpy(place, x, size * sizeof *x);
    }
}

/* L - a(2U - 1)|2U L - x|. Drawing is most of the work, so one draw gives both uniforms. */
static double follow(double leader, double x, double a, uint64_t bits) {
    double either_way = (double)(bits >> 32) * 0x1p-31 - 1;
    double emphasis = (double)(uint32_t)bits * 0x1p-31;
    return leader - a * either_way * fabs(emphasis * leader - x);
}

static void iterate(Flock *flock, void *memory) {
    Leaders *leaders = memory;
    size_t size = flock->size;
    double a = 2 * flock->left;
    for (size_t i = 0; i < flock->agents; i++) {
        challenge(leaders, ams_flock_agent(flock, i), flock->costs[i], size);
    }
    for (size_t i = 0; i < flock->agents; i++) {
        double *x = ams_flock_agent(flock, i);
        for (size_t d = 0; d < size; d++) {
            double sum = 0;
            for (size_t rank = 0; rank < LEADERS; rank++) {
                sum +=
                    follow(leaders->x[rank * size + d], x[d], a, ams_random_bits(&flock->random));
            }
            x[d] = sum / LEADERS;
        }
    }
    ams_flock_settle(flock);
}

const Swarm ams_grey_wolves = {start, iterate};
