/* NSGA-II (Deb et al. 2002), with their rule for constraints. It only selects: the caller keeps
 * the members, numbered in the order they are made, and so decides what a member is. */
#ifndef AMS_OPTIM_NSGA2_H
#define AMS_OPTIM_NSGA2_H

#include "base/job.h"
#include "base/random.h"

typedef struct {
    void *data;
    size_t objectives, population, generations;
    /* Tries to make a child of each of `count` pairs of parents, and updates the number of members.
     */
    ams_status (*breed)(Job *job, void *data, const size_t *parents, size_t count, size_t *members);
    /* Fills a member's costs, and returns how far it breaks the constraints: 0 if it does not. */
    double (*judge)(const void *data, size_t member, double *costs);
} Evolution;

/* Starts from the best of the `members` that exist, of which there must be one at least. */
ams_status ams_evolve(Job *job, const Evolution *evolution, size_t members, Random *random);

#endif
