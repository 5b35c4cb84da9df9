/* Recommends settings for the user's goals. */
#ifndef AMS_DECIDE_OPTIMIZE_H
#define AMS_DECIDE_OPTIMIZE_H

#include "decide/search.h"

extern const Action ams_optimize_action;

/* All of its options but `space` and `level`. */
extern const OptionSpec ams_goal_options[];

/* What a quest is about: a model has all of it, and so has a dataset before the model is fitted. */
typedef struct {
    const Space *space;
    const Samples *samples;
    NameList targets;
    const Dependences *dependences;
} Subject;

/* Reads and checks the goals, the space and the constraints. There may be no goals. */
ams_status ams_quest_make(Job *job, const Subject *subject, const Config *config, Quest *quest);

/* Adds the table "settings", and "pareto" or "nearest_misses" where they apply. */
ams_status ams_recommend(Job *job, const ams_model *model, const Quest *quest, const Config *config,
                         ams_result *result);

#endif
