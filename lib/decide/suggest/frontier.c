#include "decide/suggest/frontier.h"

#include "base/job.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Breaks each ray's unit length into m parts. A part is Beta(1, parts to come) of what is left,
 * and the rays take one stratum each of that distribution. */
static void aim_rays(Frontier *frontier, Random *random) {
    size_t m = frontier->objectives;
    size_t rays = frontier->rays;
    double share = 1 / (tgamma((double)m + 1) * (double)rays);
    double used[AMS_RAYS] = {0};
    size_t strata[AMS_RAYS];
    for (size_t k = 0; k < m; k++) {
        ams_random_order(random, strata, rays);
        for (size_t r = 0; r < rays; r++) {
            double uniform = ((double)strata[r] + ams_random_uniform(random)) / (double)rays;
            double kept = k + 1 < m ? pow(uniform, 1 / (double)(m - k - 1)) : 0;
            double part = (1 - used[r]) * (1 - kept);
            used[r] += part;
            frontier->scales[k * rays + r] = share / fmax(pow(part, (double)m), DBL_MIN);
        }
    }
}

ams_status ams_frontier_start(Arena *arena, size_t objectives, Random *random, Frontier *frontier) {
    size_t rays = objectives > 1 ? AMS_RAYS : objectives;
    *frontier = (Frontier){objectives, rays, AMS_NEW(arena, objectives * rays, double),
                           AMS_NEW(arena, rays, double)};
    AMS_TRY(ams_arena_status(arena));
    aim_rays(frontier, random);
    return AMS_OK;
}

/* The volume of a point's own box along each ray. Comparisons vectorise, where fmin() does not. */
static void measure_box(const Frontier *frontier, const double *powers, double *restrict volume) {
    size_t rays = frontier->rays;
    for (size_t r = 0; r < rays; r++) {
        volume[r] = powers[0] * frontier->scales[r];
    }
    for (size_t k = 1; k < frontier->objectives; k++) {
        for (size_t r = 0; r < rays; r++) {
            double bound = powers[k] * frontier->scales[k * rays + r];
            volume[r] = bound < volume[r] ? bound : volume[r];
        }
    }
}

double ams_frontier_gain(const Frontier *frontier, const double *powers) {
    double volume[AMS_RAYS];
    double gain = 0;
    measure_box(frontier, powers, volume);
    for (size_t r = 0; r < frontier->rays; r++) {
        double excess = volume[r] - frontier->volume[r];
        gain += excess > 0 ? excess : 0;
    }
    return gain;
}

void ams_frontier_add(Frontier *frontier, const double *powers) {
    double volume[AMS_RAYS];
    measure_box(frontier, powers, volume);
    for (size_t r = 0; r < frontier->rays; r++) {
        frontier->volume[r] = fmax(frontier->volume[r], volume[r]);
    }
}

void ams_frontier_clear(Frontier *frontier) {
    memset(frontier->volume, 0, frontier->rays * sizeof *frontier->volume);
}
