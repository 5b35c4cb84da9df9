/* Puts predicted settings in order of merit for some goals. */
#ifndef AMS_DECIDE_RANKING_H
#define AMS_DECIDE_RANKING_H

#include "data/goals.h"
#include "models/surrogate.h"

typedef struct {
    double *x; /* count x factors */
    double *y; /* count x targets; only the goals' targets need be filled */
    size_t count;
    /* For each, how far its worst limit is missed, in deviations of that target; negative if
     * all are met. */
    double *shortfalls;
} Candidates;

typedef struct {
    /* With one objective, all that meet the limits, best first. With several, the Pareto front,
     * the best compromise first. With none, those with most margin first. If none meets the
     * limits, all, the nearest miss first. */
    size_t *order;
    size_t count;
    bool meets_limits;
} Ranking;

ams_status ams_rank(Job *job, const Surrogate *surrogate, const Goals *goals,
                    const Candidates *candidates, Ranking *ranking);

/* At most `most` of a front, spread along it: its ends, the best compromise, and then whichever
 * lies farthest from those taken. They come in order of the first objective. */
ams_status ams_thin_front(Job *job, const Surrogate *surrogate, const Goals *goals,
                          const Candidates *candidates, const Ranking *front, size_t most,
                          Ranking *thinned);

#endif
