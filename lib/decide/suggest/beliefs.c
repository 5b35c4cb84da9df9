#include "decide/suggest/beliefs.h"

#include "base/parallel.h"
#include "decide/suggest/forms.h"
#include "stats/distributions.h"

#include <math.h>

/* A run that seems sure to fail is still ranked among its like. */
static const double LEAST_CHANCE = 1e-6;

typedef struct {
    const Campaign *campaign;
    Beliefs *beliefs;
    size_t *parts; /* to fit: a target's number, or the count of targets for success */
    Arena *arenas;
} Fitting;

/* A 1 for each tested setting, and a 0 for each failed one. */
static ams_status list_outcomes(Arena *arena, const Campaign *campaign, Samples *samples) {
    size_t rows = campaign->tested + campaign->failed;
    *samples = (Samples){.rows = rows,
                         .factors = campaign->domain.space.count,
                         .targets = 1,
                         .x = campaign->tried.x,
                         .y = AMS_NEW(arena, rows, double)};
    AMS_TRY(ams_samples_find_settings(arena, samples));
    for (size_t i = 0; i < campaign->tested; i++) {
        samples->y[i] = 1;
    }
    return AMS_OK;
}

static const Learner *learner_for(const Goals *goals, size_t target) {
    bool seeks_peak = goals->objective_count == 1 && goals->objectives[0].target == target &&
                      goals->objectives[0].sign > 0;
    return seeks_peak ? &ams_peak_forms : &ams_range_forms;
}

static ams_status fit_part(Job *job, size_t task, void *shared) {
    const Fitting *fitting = shared;
    const Campaign *campaign = fitting->campaign;
    const Samples *all = &campaign->dataset->samples;
    size_t t = fitting->parts[task];
    Recipe recipe = {learner_for(&campaign->goals, t), &campaign->domain.space,
                     campaign->dataset->target_names,
                     .seed = ams_random_seed(campaign->seed, STREAM_FITS)};
    Samples samples;
    AMS_TRY(t < all->targets ? ams_samples_of_targets(&job->scratch, all, t, 1, &samples)
                             : list_outcomes(&job->scratch, campaign, &samples));
    samples.x = ams_encode(&job->scratch, &fitting->beliefs->encoding, samples.x, samples.rows);
    AMS_TRY(ams_arena_status(&job->scratch));
    return ams_part_fit(job, &fitting->arenas[task], &recipe, &samples,
                        &fitting->beliefs->targets[t], NULL);
}

/* Scaled by the tested settings alone, a factor that has not varied yet would seem to be known. */
static ams_status fit_encoding(Job *job, const Pool *pool, Encoding *encoding) {
    const Space *space = &pool->campaign->domain.space;
    Settings all = pool->campaign->tried;
    AMS_TRY(ams_settings_merge(&job->scratch, space->count, pool->settings, &all));
    Samples span = {.rows = all.count, .factors = space->count, .targets = 1, .x = all.x};
    return ams_encoding_fit(&job->scratch, space, INPUTS_UNIT, &span, encoding);
}

ams_status ams_beliefs_fit(Job *job, const Pool *pool, Beliefs *beliefs) {
    const Campaign *campaign = pool->campaign;
    size_t targets = campaign->dataset->samples.targets;
    Fitting fitting = {.campaign = campaign,
                       .beliefs = beliefs,
                       .parts = AMS_NEW(&job->scratch, targets + 1, size_t),
                       .arenas = AMS_NEW(&job->scratch, targets + 1, Arena)};
    beliefs->targets = AMS_NEW(&job->scratch, targets + 1, Part);
    AMS_TRY(fit_encoding(job, pool, &beliefs->encoding));
    beliefs->success = &beliefs->targets[targets];
    size_t count = 0;
    for (size_t t = 0; t <= targets; t++) {
        fitting.parts[count] = t;
        count += t < targets ? ams_campaign_concerns(campaign, t) : campaign->failed > 0;
    }
    ams_status status = ams_parallel(job, count, fit_part, &fitting);
    for (size_t task = 0; task < count; task++) {
        ams_arena_adopt(&job->scratch, &fitting.arenas[task]);
    }
    return status;
}

ams_status ams_beliefs_predict(Job *job, const Beliefs *beliefs, const Part *part,
                               Settings settings, Predicted *predicted) {
    const double *x = ams_encode(&job->scratch, &beliefs->encoding, settings.x, settings.count);
    *predicted = (Predicted){AMS_NEW(&job->scratch, settings.count, double),
                             AMS_NEW(&job->scratch, settings.count, double)};
    AMS_TRY(ams_arena_status(&job->scratch));
    return ams_part_predict(job, &ams_range_forms, part, x, settings.count, predicted, 1);
}

/* The chance that a new outcome lies nearer to 1 than to 0. */
ams_status ams_beliefs_discount(Job *job, const Beliefs *beliefs, Settings settings,
                                double *values) {
    if (!beliefs->success->state) {
        return AMS_OK;
    }
    Predicted outcome;
    AMS_TRY(ams_beliefs_predict(job, beliefs, beliefs->success, settings, &outcome));
    for (size_t i = 0; i < settings.count; i++) {
        values[i] *= fmax(ams_normal_upper((0.5 - outcome.y[i]) / outcome.spread[i]), LEAST_CHANCE);
    }
    return AMS_OK;
}
