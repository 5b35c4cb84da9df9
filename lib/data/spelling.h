/* Tells a misspelt label, such as Gyriod, from a level of its own, such as PLA+ beside PLA. */
#ifndef AMS_DATA_SPELLING_H
#define AMS_DATA_SPELLING_H

#include "data/dataset.h"

/* Refuses a label of category `factor` that is one slip away from a label with at least twice as
 * many rows. `table` is the one that the dataset's settings were read from. */
ams_status ams_spelling_check(Job *job, const ams_dataset *dataset, size_t factor,
                              const ams_table *table);

#endif
