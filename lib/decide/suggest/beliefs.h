/* What the runs so far say about the others: Gaussian processes for each target that matters, and
 * one for whether a print succeeds. All of it lives in the job's scratch memory. */
#ifndef AMS_DECIDE_SUGGEST_BELIEFS_H
#define AMS_DECIDE_SUGGEST_BELIEFS_H

#include "decide/suggest/pool.h"
#include "models/part.h"

typedef struct {
    Encoding encoding; /* numbers run from 0 to 1 over the tried settings and the pool */
    Part *targets;     /* each state is a Mixture, or NULL for a target of no concern */
    Part *success;     /* its state is NULL if no run failed */
} Beliefs;

ams_status ams_beliefs_fit(Job *job, const Pool *pool, Beliefs *beliefs);

/* For one of the parts: the mean, and the deviation of a new specimen. Both are in scratch memory.
 */
ams_status ams_beliefs_predict(Job *job, const Beliefs *beliefs, const Part *part,
                               Settings settings, Predicted *predicted);

/* Multiplies each setting's value by the chance that it prints. */
ams_status ams_beliefs_discount(Job *job, const Beliefs *beliefs, Settings settings,
                                double *values);

#endif
