/* Explains a model's predictions, factor by factor. */
#ifndef AMS_EXPLAIN_EXPLAINER_H
#define AMS_EXPLAIN_EXPLAINER_H

#include "models/model.h"

extern const Action ams_explain_action;

/* Adds the tables "importance" and "shap" for the tested settings. Where explaining them all would
 * be slow, a random few serve, as rows and as background. `table_rows` is the dataset's. */
ams_status ams_explain_briefly(Job *job, const ams_model *model, const size_t *table_rows,
                               uint64_t seed, ams_result *result);

/* Adds the tables "gate_means" and "gate", for a model whose kind has a gate. */
ams_status ams_explain_gate(Job *job, const ams_model *model, const double *settings, size_t rows,
                            ams_result *result);

#endif
