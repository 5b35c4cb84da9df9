/* Takes settings one at a time, each for what it adds to those before it. That tends to fall as
 * more are taken, so an old score serves as a bound, and only the leaders are scored again
 * (Minoux's lazy rule). */
#ifndef AMS_DECIDE_SUGGEST_GREEDY_H
#define AMS_DECIDE_SUGGEST_GREEDY_H

#include "decide/suggest/beliefs.h"

/* Fills a score for each encoded setting; 0 means that it adds nothing. Runs on any thread. */
typedef ams_status (*Criterion)(Job *job, const void *state, const double *x, size_t count,
                                double *scores);

typedef struct {
    const Beliefs *beliefs;
    Criterion criterion;
    const void *state;
    Settings settings;
    Pool *pool;    /* that they belong to; NULL for runs that were tried already */
    Ranked *queue; /* the settings that are left, by minus their last score */
    size_t left;
    size_t dropped; /* how many of the taken runs the queue is clear of */
} Greedy;

/* Scores all the settings, once the fields down to `pool` are set. Again, if scores have risen. */
ams_status ams_greedy_rank(Job *job, Greedy *greedy);

/* Copies out the best setting that repeats none of `taken`, which only grows. With `searches`, that
 * of a sampled pool may lie between the samples. The score is 0, and nothing is copied, if none
 * adds anything. */
ams_status ams_greedy_next(Job *job, Greedy *greedy, Settings taken, bool searches, double *setting,
                           double *score);

#endif
