/* The Izod paper's two-stage ensemble (its section 4.3): the best formula of each split, and then
 * weights for them from grey wolves. */
#ifndef AMS_MODELS_ENSEMBLE_TWO_STAGE_H
#define AMS_MODELS_ENSEMBLE_TWO_STAGE_H

#include "models/formula/solvers.h"

/* One form and solver, as tried on one split. */
typedef struct {
    size_t form, solver;
    double train_loss, test_loss;
} Attempt;

typedef struct {
    const char *trained_on, *tested_on;
    Attempt *attempts;
    size_t attempt_count;
    size_t best;     /* of the attempts, by its test loss */
    Formula formula; /* that it gave */
    double weight;
} BaseFormula;

typedef struct {
    Metric loss;
    BaseFormula *bases;
    size_t base_count;
    double floor, ceiling; /* of what a base formula may predict */

    double *run_losses; /* each on the run's own validation sample */
    size_t run_count;
    Convergence convergence; /* of the run with the least of those */

    /* Each has METRIC_COUNT values, which are NaN where undefined. */
    double *best_run_errors, *left_out_errors;
} TwoStage;

/* Stage one: sets the bases, apart from their weights. */
ams_status ams_two_stage_choose_bases(Job *job, const Training *training,
                                      const Measurements *measurements, Arena *arena,
                                      TwoStage *ensemble);

/* Stage two: sets the weights, and what is known of the runs. */
ams_status ams_two_stage_weigh(Job *job, const Training *training, const Measurements *measurements,
                               Arena *arena, TwoStage *ensemble);

double ams_two_stage_base_value(const TwoStage *ensemble, size_t base, const double *setting);

/* Every metric, in a new array; NULL if the arena fails. */
double *ams_two_stage_metrics(Arena *arena, const Errors *errors);

/* These serve as a Learner's. */
void ams_two_stage_archive(Archive archive, const Shape *shape, void **state);
void ams_two_stage_describe(Job *job, const void *state, const Legend *legend, ams_result *result);

#endif
