/* The runs that were chosen, the two ways to choose them, and their tables. */
#ifndef AMS_DECIDE_SUGGEST_BATCH_H
#define AMS_DECIDE_SUGGEST_BATCH_H

#include "decide/suggest/greedy.h"

typedef enum {
    REASON_IMPROVES,
    REASON_NEARS_LIMITS,
    REASON_BEST_OF_REST,
    REASON_INFORMS
} ReasonType;

/* Each figure allows for the runs before it, and is NaN where it does not apply. */
typedef struct {
    ReasonType type;
    double chance_to_improve, chance_in_limits;
    double variance_removed; /* as a share of what was unsure about the space */
} Reason;

/* Both arrays have room for the campaign's batch size. */
typedef struct {
    Settings runs;
    Reason *reasons;
} Batch;

/* Where the next run goes. The progress shown from now on is the share of the batch that is chosen.
 */
static inline double *ams_batch_next(Job *job, const Campaign *campaign, const Batch *batch) {
    double done = (double)batch->runs.count / (double)campaign->batch;
    ams_job_step(job, done, done);
    return batch->runs.x + batch->runs.count * campaign->domain.space.count;
}

/* Each adds runs until the batch is full, or no setting is of any use to it. */

/* improve.c: for the goals, by noisy expected improvement of the hypervolume. */
ams_status ams_batch_improve(Job *job, Pool *pool, const Beliefs *beliefs, Batch *batch);

/* learn.c: to lower the variance of the predictions, averaged over the pool. */
ams_status ams_batch_learn(Job *job, Pool *pool, const Beliefs *beliefs, Batch *batch);

/* How the run sheet is to look. */
typedef struct {
    const char *runs_name, *reasons_name; /* of the two tables */
    const char *prefix;
    size_t specimens; /* of each run */
} Layout;

/* tables.c: adds the run sheet and the reasons. `beliefs` is not read for an empty batch. */
ams_status ams_batch_describe(Job *job, const Campaign *campaign, const Beliefs *beliefs,
                              const Batch *batch, const Layout *layout, ams_result *result);

#endif
