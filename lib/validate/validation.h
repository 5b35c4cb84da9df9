/* Scores kinds of model on specimens that they have not seen. Each fold fits a whole surrogate from
 * its own training rows, so that scaling, blending and intervals learn nothing from its tests. */
#ifndef AMS_VALIDATE_VALIDATION_H
#define AMS_VALIDATE_VALIDATION_H

#include "data/splits.h"
#include "models/model.h"
#include "stats/metrics.h"

/* ---- The folds ---- */

typedef struct {
    size_t repeat;
    const char *label;
    Split split;
} Fold;

typedef struct {
    Fold *folds;
    size_t count;
    const char *name;   /* "5-fold, grouped by setting, 2 repeats" */
    bool settings_seen; /* some tested setting was also trained on */
} Scheme;

extern const OptionSpec ams_scheme_options[];

ams_status ams_scheme_make(Job *job, const ams_dataset *dataset, const Config *config,
                           Scheme *scheme, Warnings *warnings);

/* ---- The predictions ---- */

typedef struct {
    const ams_dataset *dataset;
    Scheme scheme;
    Recipe *recipes; /* of each kind */
    size_t kind_count;
    double level;
    Forecast *forecasts; /* kinds x folds, each for its fold's test rows */
} Validation;

/* Validates the kinds in the comma-separated list, once each. `config` is the action's. */
ams_status ams_validate(Job *job, const Action *action, const Config *config, const char *kinds,
                        const ams_dataset *dataset, const ams_options *options,
                        Validation *validation, Warnings *warnings);

/* ---- The scores ---- */

typedef enum {
    VERDICT_CONSTANT,
    VERDICT_NO_BETTER,
    VERDICT_WEAK,
    VERDICT_FAIR,
    VERDICT_GOOD
} Verdict;

const char *ams_verdict_text(Verdict verdict);

typedef struct {
    double value[METRIC_COUNT]; /* over all left-out predictions together */
    double sd[METRIC_COUNT];    /* from fold to fold */
    double coverage;            /* the share inside their intervals */
    double noise_floor;         /* the scatter of replicates, which no model can beat */
    Verdict verdict;
} Score;

Score ams_score(Job *job, const Validation *validation, size_t kind, size_t target);

/* Adds the tables "scores", "overall", "folds" and "out_of_fold". */
void ams_validation_describe(Job *job, const Validation *validation, ams_result *result);

extern const Action ams_compare_action;

#endif
