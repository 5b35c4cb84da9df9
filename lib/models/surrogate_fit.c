/* Fits the parts of a surrogate, and collects the left-out errors that size its intervals. */
#include "base/parallel.h"
#include "data/splits.h"
#include "models/surrogate.h"
#include "models/tuning/tuning.h"
#include "stats/moments.h"

#include <math.h>

enum { CALIBRATION_FOLDS = 5 };

const OptionSpec ams_fitting_options[] = {
    {"intervals", OPTION_SWITCH, "on",
     .help = "Calibrate prediction intervals, which costs most kinds five more fits"},
    {0},
};

typedef struct {
    Samples samples;
    size_t *fold_of_row;
    Predicted left_out;
} PartData;

/* Each part has one task for its own fit, and then one for each calibration fold. */
typedef struct {
    const Recipe *recipe;
    Surrogate *surrogate;
    PartData *data;
    Arena *arenas; /* one for each part, since tasks cannot share one */
    bool intervals;
    size_t tasks_per_part;
} Fitting;

static ams_status tune_part(Job *job, size_t p, void *shared) {
    const Fitting *fitting = shared;
    return ams_tune(job, &fitting->arenas[p], fitting->recipe, &fitting->data[p].samples,
                    &fitting->surrogate->parts[p]);
}

static ams_status run_task(Job *job, size_t index, void *shared) {
    const Fitting *fitting = shared;
    size_t p = index / fitting->tasks_per_part;
    size_t step = index % fitting->tasks_per_part;
    const PartData *data = &fitting->data[p];
    Part *part = &fitting->surrogate->parts[p];
    Recipe recipe;
    AMS_TRY(ams_tuned_recipe(job, fitting->recipe, &part->trials, &recipe));
    if (step > 0) {
        return ams_part_predict_fold(job, &recipe, &data->samples, part->first_target,
                                     data->fold_of_row, step - 1, &data->left_out);
    }
    bool by_itself = fitting->intervals && recipe.learner->validates_itself;
    return ams_part_fit(job, &fitting->arenas[p], &recipe, &data->samples, part,
                        by_itself ? &data->left_out : NULL);
}

static ams_status tune_and_fit(Job *job, Fitting *fitting) {
    const double tuning_share = 0.95;
    size_t parts = fitting->surrogate->part_count;
    if (!ams_config_is(&fitting->recipe->config, "tune", "off")) {
        ams_job_step(job, 0, tuning_share);
        AMS_TRY(ams_parallel(job, parts, tune_part, fitting));
        ams_job_step(job, tuning_share, 1);
    }
    return ams_parallel(job, parts * fitting->tasks_per_part, run_task, fitting);
}

static ams_status prepare_part(Job *job, const Fitting *fitting, const Samples *samples, size_t p) {
    Arena *scratch = &job->scratch;
    PartData *data = &fitting->data[p];
    size_t outputs = samples->targets / fitting->surrogate->part_count;
    fitting->surrogate->parts[p].first_target = p;
    AMS_TRY(ams_samples_of_targets(scratch, samples, p, outputs, &data->samples));
    size_t cells = data->samples.rows * outputs;
    data->left_out = (Predicted){AMS_NEW(scratch, cells, double), AMS_NEW(scratch, cells, double)};
    data->fold_of_row = ams_deal_folds(scratch, &data->samples, CALIBRATION_FOLDS,
                                       ams_random_stream(fitting->recipe->seed, CALIBRATION_FOLDS));
    return ams_arena_status(scratch);
}

static ams_status score_target(Arena *arena, const PartData *data, size_t output, Trust *trust) {
    const Samples *samples = &data->samples;
    trust->scores = AMS_NEW(arena, samples->rows, double);
    AMS_TRY(ams_arena_status(arena));
    for (size_t at = output; at < samples->rows * samples->targets; at += samples->targets) {
        double error = fabs(samples->y[at] - data->left_out.y[at]);
        double score = error == 0 ? 0 : error / data->left_out.spread[at];
        if (isfinite(score)) {
            trust->scores[trust->score_count++] = score;
        }
    }
    ams_sort_numbers(trust->scores, trust->score_count);
    return AMS_OK;
}

ams_status ams_surrogate_fit(Job *job, Arena *arena, const Recipe *recipe, const Samples *samples,
                             Surrogate *surrogate) {
    const Learner *learner = recipe->learner;
    size_t parts = learner->is_joint ? 1 : samples->targets;
    *surrogate = (Surrogate){learner,
                             recipe->space,
                             samples->targets,
                             AMS_NEW(arena, parts, Part),
                             parts,
                             AMS_NEW(arena, samples->targets, Trust)};
    Fitting fitting = {.recipe = recipe,
                       .surrogate = surrogate,
                       .data = AMS_NEW(&job->scratch, parts, PartData),
                       .arenas = AMS_NEW(&job->scratch, parts, Arena),
                       .intervals = ams_config_switch(&recipe->config, "intervals")};
    fitting.tasks_per_part =
        fitting.intervals && !learner->validates_itself ? 1 + CALIBRATION_FOLDS : 1;
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t p = 0; p < parts; p++) {
        AMS_TRY(prepare_part(job, &fitting, samples, p));
    }
    ams_status status = tune_and_fit(job, &fitting);
    for (size_t p = 0; p < parts; p++) {
        ams_arena_adopt(arena, &fitting.arenas[p]);
    }
    AMS_TRY(status);
    for (size_t t = 0; fitting.intervals && t < samples->targets; t++) {
        size_t p = learner->is_joint ? 0 : t;
        AMS_TRY(score_target(arena, &fitting.data[p], t - p, &surrogate->trust[t]));
    }
    return ams_surrogate_survey(job, arena, samples, surrogate);
}

static ams_status survey_factor(Arena *arena, const Space *space, const Samples *measured, size_t j,
                                Trust *trust) {
    Moments span = ams_moments_of(measured->x + j, measured->rows, measured->factors);
    trust->low[j] = span.low;
    trust->high[j] = span.high;
    if (space->factors[j].type == FACTOR_CATEGORY) {
        trust->tested[j] = AMS_NEW(arena, space->factors[j].label_count, bool);
        AMS_TRY(ams_arena_status(arena));
        for (size_t i = 0; i < measured->rows; i++) {
            trust->tested[j][(size_t)measured->x[i * measured->factors + j]] = true;
        }
    }
    return AMS_OK;
}

ams_status ams_surrogate_survey(Job *job, Arena *arena, const Samples *samples,
                                Surrogate *surrogate) {
    for (size_t t = 0; t < samples->targets; t++) {
        Trust *trust = &surrogate->trust[t];
        trust->low = AMS_NEW(arena, samples->factors, double);
        trust->high = AMS_NEW(arena, samples->factors, double);
        trust->tested = AMS_NEW(arena, samples->factors, bool *);
        AMS_TRY(ams_arena_status(arena));
        Samples measured;
        AMS_TRY(ams_samples_of_targets(&job->scratch, samples, t, 1, &measured));
        trust->settings = measured.settings;
        trust->sd = ams_scale_standard(measured.y, measured.rows, 1).spread;
        trust->never_negative = ams_moments_of(measured.y, measured.rows, 1).low >= 0;
        for (size_t j = 0; j < samples->factors; j++) {
            AMS_TRY(survey_factor(arena, surrogate->space, &measured, j, trust));
        }
    }
    return AMS_OK;
}
