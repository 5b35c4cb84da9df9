#include "decide/suggest/frontier.h"

#include "base/job.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { RAYS_AT_ONCE = 4 };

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
    size_t rays = objectives > 1 ? AMS_RAYS : objectives * RAYS_AT_ONCE;
    *frontier = (Frontier){objectives, rays, AMS_NEW(arena, objectives * rays, double),
                           AMS_NEW(arena, rays, double)};
    AMS_TRY(ams_arena_status(arena));
    aim_rays(frontier, random);
    return AMS_OK;
}

/* The volume of a point's own box along a few rays. Comparisons vectorise, where fmin() does not.
 */
static inline void measure_box(const Frontier *frontier, const double *powers, size_t first,
                               double *restrict volume) {
    const double *scales = frontier->scales + first;
    for (size_t r = 0; r < RAYS_AT_ONCE; r++) {
        volume[r] = powers[0] * scales[r];
    }
    for (size_t k = 1; k < frontier->objectives; k++) {
        for (size_t r = 0; r < RAYS_AT_ONCE; r++) {
            double bound = powers[k] * scales[k * frontier->rays + r];
            volume[r] = bound < volume[r] ? bound : volume[r];
        }
    }
}

double ams_frontier_gain(const Frontier *frontier, const double *powers) {
    double gains[RAYS_AT_ONCE] = {0};
    for (size_t first = 0; first < frontier->rays; first += RAYS_AT_ONCE) {
        double volume[RAYS_AT_ONCE];
        measure_box(frontier, powers, first, volume);
        for (size_t r = 0; r < RAYS_AT_ONCE; r++) {
            double held = frontier->volume[first + r];
            gains[r] += (volume[r] > held ? volume[r] : held) - held;
        }
    }
    return (gains[0] + gains[1]) + (gains[2] + gains[3]);
}

void ams_frontier_add(Frontier *frontier, const double *powers) {
    for (size_t first = 0; first < frontier->rays; first += RAYS_AT_ONCE) {
        double volume[RAYS_AT_ONCE];
        measure_box(frontier, powers, first, volume);
        for (size_t r = 0; r < RAYS_AT_ONCE; r++) {
            frontier->volume[first + r] = fmax(frontier->volume[first + r], volume[r]);
        }
    }
}

void ams_frontier_clear(Frontier *frontier) {
    memset(frontier->volume, 0, frontier->rays * sizeof *frontier->volume);
}
