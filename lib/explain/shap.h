/* Interventional SHAP values for any model. A coalition of factors is worth the mean prediction
 * when those come from the row, and the others from each background setting in turn. */
#ifndef AMS_EXPLAIN_SHAP_H
#define AMS_EXPLAIN_SHAP_H

#include "models/surrogate.h"

typedef struct {
    const Surrogate *surrogate;
    const double *background;
    size_t background_count;
    const double *rows;
    size_t row_count;
    uint64_t seed;
} ShapProblem;

/* Each fills `values`, which is rows x factors x targets and starts at zero. */

/* Over all 2^factors coalitions. */
ams_status ams_shap_exact(Job *job, const ShapProblem *problem, double *values);

/* The same values, for a model that ams_shap_suits_trees(). */
bool ams_shap_suits_trees(const Surrogate *surrogate);
ams_status ams_shap_trees(Job *job, const ShapProblem *problem, double *values);

/* Over random orders of the factors. The values still add up to the prediction less the base.
 * `errors`, of the same size, gets their standard errors. */
ams_status ams_shap_sampled(Job *job, const ShapProblem *problem, double *values, double *errors);

enum { AMS_MOST_EXACT_FACTORS = 20, AMS_ORDERS_PER_BACKGROUND = 4 };

#endif
