/* Finds and predicts candidate settings: all of a small domain or, of a large one, a sample that
 * NSGA-II then evolves, and small steps around the best then polish. */
#ifndef AMS_DECIDE_SEARCH_H
#define AMS_DECIDE_SEARCH_H

#include "decide/domain.h"
#include "decide/ranking.h"
#include "models/model.h"

typedef struct {
    Goals goals;
    Domain domain;
    size_t budget; /* the most settings to predict */
    uint64_t seed;
} Quest;

static inline bool ams_quest_is_exhaustive(const Quest *quest) {
    return ams_domain_size(&quest->domain) <= (double)quest->budget;
}

/* It is an error if the domain holds no setting. */
ams_status ams_search(Job *job, const ams_model *model, const Quest *quest, Candidates *candidates);

#endif
