/* The default model: a Gaussian process averaged over its parameters, blended with trees and planes
 * by their errors on settings left out. Blending beats picking the best, whose lead on so few rows
 * is mostly luck. */
#include "base/parallel.h"
#include "data/splits.h"
#include "models/ensemble/weights.h"
#include "models/process/averaged.h"
#include "stats/distributions.h"

/* A plane of a small design needs nearly all of it, and is quick to fit. */
enum { INNER_FOLDS = 5, SMALL_PLANE_FOLDS = 10, MOST_SMALL_SETTINGS = 60 };

enum { FEWEST_NEW_ROWS = 5 };

/* Only the process can learn from a limit. With a larger share of them, it stands alone. */
static const double MOST_CENSORED = 0.1;

typedef struct {
    Training training; /* with the process's estimates in place of strays and limits */
    MemberPredictions left_out;
    Arena arenas[MEMBER_COUNT];
    Blend *blend;
} Blending;

static ams_status predict_fold(Job *job, const Blending *blending, size_t m, const Split *split,
                               Arena *arena) {
    const Samples *all = &blending->training.samples;
    Training inner = blending->training;
    Predicted predicted = {AMS_NEW(arena, split->test_count, double), NULL};
    void *state = NULL;
    const double *x = ams_gather_rows(arena, all->x, all->factors, split->test, split->test_count);
    AMS_TRY(ams_samples_subset(arena, all, split->train, split->train_count, &inner.samples));
    AMS_TRY(ams_members[m].fit(job, &inner, true, arena, &state));
    AMS_TRY(ams_members[m].predict(job, state, x, split->test_count, &predicted));
    for (size_t i = 0; i < split->test_count; i++) {
        blending->left_out.of[m].y[split->test[i]] = predicted.y[i];
    }
    return AMS_OK;
}

static ams_status judge_member(Job *job, const Blending *blending, size_t m) {
    const Samples *samples = &blending->training.samples;
    size_t folds = ams_members[m].extrapolates && samples->settings <= MOST_SMALL_SETTINGS
                       ? SMALL_PLANE_FOLDS
                       : INNER_FOLDS;
    const size_t *fold_of_row = ams_deal_folds(&job->scratch, samples, folds,
                                               ams_random_stream(blending->training.seed, 0));
    for (size_t fold = 0; fold < folds; fold++) {
        Arena mark = job->scratch;
        Arena arena = {0};
        Split split;
        AMS_TRY(ams_split_at(&job->scratch, fold_of_row, samples->rows, fold, &split));
        ams_status status = split.test_count > 0 && split.train_count > 0
                                ? predict_fold(job, blending, m, &split, &arena)
                                : AMS_OK;
        ams_arena_free(&arena);
        AMS_TRY(status);
        ams_arena_rewind(&job->scratch, mark);
    }
    return AMS_OK;
}

/* It has nothing to say of the earlier rows, so there it is credited with the process's errors. */
static ams_status fit_new_rows(Job *job, Blending *blending) {
    const Samples *all = &blending->training.samples;
    double *left_out = blending->left_out.of[MEMBER_NEW_ROWS].y;
    size_t *rows = AMS_NEW(&job->scratch, all->rows, size_t);
    size_t count = 0;
    for (size_t i = 0; rows && all->is_earlier && i < all->rows; i++) {
        left_out[i] = blending->left_out.of[MEMBER_PROCESS].y[i];
        rows[count] = i;
        count += !all->is_earlier[i];
    }
    if (count < FEWEST_NEW_ROWS || count == all->rows) {
        return ams_arena_status(&job->scratch);
    }
    Training own = blending->training;
    Predicted predicted = {AMS_NEW(&job->scratch, count, double),
                           AMS_NEW(&job->scratch, count, double)};
    double *discords = AMS_NEW(&job->scratch, count, double);
    Averaged *process = NULL;
    own.measured = ams_gather_rows(&job->scratch, own.measured, 1, rows, count);
    AMS_TRY(ams_samples_subset(&job->scratch, all, rows, count, &own.samples));
    AMS_TRY(ams_averaged_fit(job, &own, &blending->arenas[MEMBER_NEW_ROWS], &predicted, discords,
                             &process));
    blending->blend->states[MEMBER_NEW_ROWS] = process;
    for (size_t i = 0; i < count; i++) {
        left_out[rows[i]] = predicted.y[i];
    }
    return AMS_OK;
}

static ams_status fit_member(Job *job, size_t task, void *shared) {
    Blending *blending = shared;
    size_t m = MEMBER_EXTRA_TREES + task;
    void **state = &blending->blend->states[m];
    if (m == MEMBER_NEW_ROWS) {
        return fit_new_rows(job, blending);
    }
    if (blending->training.is_chance && m != MEMBER_EXTRA_TREES) { /* the rest can leave 0..100 */
        return AMS_OK;
    }
    AMS_TRY(ams_members[m].fit(job, &blending->training, false, &blending->arenas[m], state));
    return *state ? judge_member(job, blending, m) : AMS_OK;
}

/* The mean of a normal beyond a limit. */
static double mean_beyond(double mean, double sd, double limit, int side) {
    double z = fmin(side * (limit - mean) / sd, 8);
    double beyond = mean + side * sd * exp(-z * z / 2) / sqrt(2 * M_PI) / ams_normal_upper(z);
    return side * (beyond - limit) > 0 ? beyond : limit;
}

static ams_status fill_in(Job *job, const Averaged *process, Blending *blending, size_t *censored) {
    Samples *samples = &blending->training.samples;
    const Predicted *left_out = &blending->left_out.of[MEMBER_PROCESS];
    samples->y = AMS_COPY(&job->scratch, samples->y, samples->rows, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < samples->rows; i++) {
        int side = ams_censored_side(samples, i);
        samples->y[i] = process->errors.is_stray[i] ? left_out->y[i]
                        : side
                            ? mean_beyond(left_out->y[i], left_out->spread[i], samples->y[i], side)
                            : samples->y[i];
        *censored += side != 0;
    }
    return AMS_OK;
}

static ams_status fit_and_weigh(Job *job, const Training *training, Blending *blending) {
    size_t rows = training->samples.rows;
    size_t censored = 0;
    Averaged *process = NULL;
    MemberPredictions *left_out = &blending->left_out;
    AMS_TRY(ams_member_predictions(&job->scratch, rows, true, left_out));
    ams_job_step(job, 0, 0.6);
    AMS_TRY(ams_averaged_fit(job, training, &blending->arenas[MEMBER_PROCESS],
                             &left_out->of[MEMBER_PROCESS], left_out->discords, &process));
    blending->blend->states[MEMBER_PROCESS] = process;
    AMS_TRY(fill_in(job, process, blending, &censored));
    ams_job_step(job, 0.6, 1);
    if ((double)censored <= MOST_CENSORED * (double)rows) {
        AMS_TRY(ams_parallel(job, MEMBER_COUNT - MEMBER_EXTRA_TREES, fit_member, blending));
    }
    return ams_blend_weigh(job, &blending->training, left_out, blending->blend);
}

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    Blending blending = {.training = *training, .blend = AMS_NEW(arena, 1, Blend)};
    AMS_TRY(ams_arena_status(arena));
    ams_status status = fit_and_weigh(job, training, &blending);
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        ams_arena_adopt(blending.blend->weights[m] > 0 ? arena : &job->scratch,
                        &blending.arenas[m]);
    }
    *state = blending.blend;
    return status;
}

static const OwnErrors *own_errors(const void *state) {
    const Averaged *process = ((const Blend *)state)->states[MEMBER_PROCESS];
    return process ? &process->errors : NULL;
}

static void describe(Job *job, const void *state, const Legend *legend, ams_result *result) {
    (void)job;
    ams_table *table =
        ams_result_continue(result, "members", "the models in the blend", "target member weight");
    const Blend *blend = state;
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        if (blend->weights[m] > 0) {
            ams_table_put_text(table, legend->target_names[0]);
            ams_table_put_text(table, ams_members[m].name);
            ams_table_put_number(table, blend->weights[m]);
        }
    }
}

const Learner ams_auto_learner = {
    .kind = {"auto", "The default: a Bayesian Gaussian process, blended with trees and planes",
             NULL},
    .inputs = INPUTS_UNIT,
    .has_spread = true,
    .validates_itself = true,
    .is_slow = true,
    .fit = fit,
    .predict = ams_blend_predict,
    .archive = ams_blend_archive,
    .write_c = ams_blend_write_c,
    .own_errors = own_errors,
    .describe = describe,
};
