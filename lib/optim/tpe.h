/* The tree-structured Parzen estimator (Bergstra et al. 2011): proposes the next point of a search
 * where good trials are dense and the others are not. Points lie in the unit cube. */
#ifndef AMS_OPTIM_TPE_H
#define AMS_OPTIM_TPE_H

#include "base/job.h"
#include "base/random.h"

typedef struct {
    size_t dimensions;
    /* For each dimension, 0 if it is ordered; else its number of unordered choices, which share
     * the unit interval equally. */
    const size_t *choices;
    const double *points; /* count x dimensions */
    const double *losses; /* NaN for a trial that failed */
    size_t count;
} History;

/* The first few proposals are uniformly random. */
ams_status ams_tpe_propose(Arena *scratch, const History *history, Random *random, double *point);

#endif
