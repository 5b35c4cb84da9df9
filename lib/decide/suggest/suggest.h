/* Suggests the runs to print next. */
#ifndef AMS_DECIDE_SUGGEST_SUGGEST_H
#define AMS_DECIDE_SUGGEST_SUGGEST_H

#include "decide/search.h"

extern const Action ams_suggest_action;

/* Adds the tables "next_runs" and "next_reasons" for a quest about this dataset; with no goals, the
 * runs are to learn the space. It fails only for lack of memory, or by being cancelled: anything
 * else is a warning, and may leave the tables out. */
ams_status ams_suggest_next_runs(Job *job, const ams_dataset *dataset, const Quest *quest,
                                 size_t batch, ams_result *result);

#endif
