/* A small simulated study, and shortcuts for fitting and predicting in tests. */
#ifndef AMS_TESTS_STUDY_H
#define AMS_TESTS_STUDY_H

#include "support/harness.h"

#define STUDY_FACTORS "factors=speed,layer,material"
#define STUDY_COLUMNS STUDY_FACTORS " targets=strength,cost"

/* The noise-free targets. Speed runs from 20 to 120, layer is 0.1, 0.2 or 0.3, and material is the
 * index of PLA, PETG or ABS. */
double true_strength(double speed, double layer, size_t material);
double true_cost(double speed, double layer, size_t material);

/* The columns speed, layer, material, strength (with this noise) and cost (with a tenth of it). */
ams_table *simulated_table(size_t rows, double noise_sd, uint64_t seed);

/* A copy of a table with one more column. */
ams_table *with_column(const ams_table *table, const char *name, const double *values);

ams_model *model_of(const char *kind, const ams_dataset *dataset, const char *options);
ams_result *predictions_of(const ams_model *model, const ams_table *rows, const char *options);
ams_result *summary_of(const ams_model *model);
ams_result *comparison_of(const ams_dataset *dataset, const char *options);
ams_result *explanation_of(const ams_model *model, const ams_table *rows, const char *options);
const char *json_of(const ams_model *model);

/* The kinds in the registry, for a test to loop over. */
int kind_count(void);
const char *kind_name(int index);

#endif
