/* Searches for a part's options by their errors on inner folds. It happens inside the fit, so
 * validation nests it with no more ado. */
#ifndef AMS_MODELS_TUNING_TUNING_H
#define AMS_MODELS_TUNING_TUNING_H

#include "models/part.h"
#include "stats/metrics.h"

extern const OptionSpec ams_tuning_options[];

/* The measure that the option `metric` names. */
Metric ams_metric_of(const Config *config);

/* Refuses tuning options that cannot work with these kinds. */
ams_status ams_tuning_check(Job *job, const Recipe *recipes, size_t count);

/* Fills part->trials, in `arena`, if the recipe asks for a search and has anything to search. */
ams_status ams_tune(Job *job, Arena *arena, const Recipe *recipe, const Samples *samples,
                    Part *part);

/* The recipe with the best trial's values, if there is one. */
ams_status ams_tuned_recipe(Job *job, const Recipe *recipe, const Trials *trials, Recipe *tuned);

#endif
