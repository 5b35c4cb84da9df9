/* Finds and predicts candidate settings: all of a small region, or a sample of a large one that is
 * then refined around its best. */
#ifndef AMS_DECIDE_SEARCH_H
#define AMS_DECIDE_SEARCH_H

#include "decide/ranking.h"
#include "decide/region.h"
#include "models/model.h"

typedef struct {
    Goals goals;
    Region region;
    size_t budget; /* the most settings to predict */
    uint64_t seed;
} Quest;

static inline bool ams_quest_is_exhaustive(const Quest *quest) {
    return ams_region_size(&quest->region) <= (double)quest->budget;
}

/* It is an error if the region holds no setting. */
ams_status ams_search(Job *job, const ams_model *model, const Quest *quest, Candidates *candidates);

#endif
