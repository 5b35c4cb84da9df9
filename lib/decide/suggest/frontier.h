/* The hypervolume that some points dominate, measured along rays from the origin. For m objectives
 * and a direction w drawn evenly from the simplex, the volume is the mean of
 *
 *     (max over points y of (min over k of y[k] / w[k]))^m / m!
 *
 * So adding a point takes the same time however many there are, for any m. One objective needs one
 * ray, and is exact. */
#ifndef AMS_DECIDE_SUGGEST_FRONTIER_H
#define AMS_DECIDE_SUGGEST_FRONTIER_H

#include "base/arena.h"
#include "base/random.h"

enum { AMS_RAYS = 32 };

typedef struct {
    size_t objectives, rays;
    double *scales; /* objectives x rays: 1 / (w[k]^m m! rays) */
    double *volume; /* along each ray */
} Frontier;

/* Starts with no points. Each frontier has rays of its own, so the errors of many average out. */
ams_status ams_frontier_start(Arena *arena, size_t objectives, Random *random, Frontier *frontier);

/* These take a point's coordinates, none negative, raised to the power m. */
double ams_frontier_gain(const Frontier *frontier, const double *powers);
void ams_frontier_add(Frontier *frontier, const double *powers);

void ams_frontier_clear(Frontier *frontier);

#endif
