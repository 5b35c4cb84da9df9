#include "models/tree/ensembles.h"

#include "base/parallel.h"
#include "stats/moments.h"

#include <math.h>

enum { TREES_IN_TASK = 25 };

TreePlan ams_tree_plan_from(const Training *training) {
    return (TreePlan){.trees = ams_config_size(training->config, "trees"),
                      .growth = ams_growth_from(training->config),
                      .learning_rate = ams_config_number(training->config, "learning_rate"),
                      .subsample = ams_config_number(training->config, "subsample"),
                      .seed = training->seed};
}

typedef struct {
    const Samples *samples;
    const TreePlan *plan;
    Bins bins;
    Trees *trees;
    Arena *arenas; /* one for each task */
} Averaging;

static void draw_weights(bool bootstrap, Random *random, double *weights, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        weights[i] = !bootstrap;
    }
    for (size_t i = 0; bootstrap && i < rows; i++) {
        weights[ams_random_below(random, rows)]++;
    }
}

static ams_status grow_some(Job *job, size_t task, void *shared) {
    const Averaging *averaging = shared;
    const TreePlan *plan = averaging->plan;
    const Samples *samples = averaging->samples;
    Grower *grower = ams_grower_create(&job->scratch, &averaging->bins, plan->growth);
    double *weights = AMS_NEW(&job->scratch, samples->rows, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    size_t end = ams_min_size(plan->trees, (task + 1) * TREES_IN_TASK);
    for (size_t k = task * TREES_IN_TASK; k < end; k++) {
        Random random = ams_random_stream(plan->seed, k);
        draw_weights(plan->bootstrap, &random, weights, samples->rows);
        AMS_TRY(ams_job_poll(job));
        AMS_TRY(ams_grow_tree(grower, samples->y, weights, 1 / (double)plan->trees, &random,
                              &averaging->arenas[task], &averaging->trees->trees[k]));
    }
    return AMS_OK;
}

ams_status ams_trees_average(Job *job, const Shape *shape, const Samples *samples,
                             const TreePlan *plan, Arena *arena, void **trees) {
    size_t tasks = (plan->trees + TREES_IN_TASK - 1) / TREES_IN_TASK;
    Averaging averaging = {.samples = samples,
                           .plan = plan,
                           .trees = ams_trees_create(arena, shape, plan->trees, 0),
                           .arenas = AMS_NEW(&job->scratch, tasks, Arena)};
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_bins_make(&job->scratch, shape, samples->x, samples->rows, &averaging.bins));
    ams_status status = ams_parallel(job, tasks, grow_some, &averaging);
    for (size_t task = 0; task < tasks; task++) {
        ams_arena_adopt(arena, &averaging.arenas[task]);
    }
    *trees = averaging.trees;
    return status;
}

void ams_draw_subsample(double share, Random *random, double *weights, size_t rows) {
    size_t wanted = ams_max_size(1, (size_t)(share * (double)rows));
    for (size_t i = 0; i < rows; i++) {
        bool chosen = ams_random_below(random, rows - i) < wanted;
        weights[i] = chosen;
        wanted -= chosen;
    }
}

/* Friedman's stochastic gradient boosting. A tree fitted to Newton steps, with the curvatures as
 * weights, minimises the loss's expansion to second order. */
ams_status ams_trees_boost(Job *job, const Shape *shape, const Samples *samples,
                           const TreePlan *plan, Arena *arena, void **trees) {
    Arena *scratch = &job->scratch;
    size_t rows = samples->rows;
    Bins bins;
    AMS_TRY(ams_bins_make(scratch, shape, samples->x, rows, &bins));
    Grower *grower = ams_grower_create(scratch, &bins, plan->growth);
    const double *columns = ams_tree_columns(scratch, shape, samples->x, rows);
    double *weights = AMS_NEW(scratch, rows, double);
    double *residuals = AMS_NEW(scratch, rows, double);
    double *sums = AMS_NEW(scratch, rows, double);
    Trees *made =
        ams_trees_create(arena, shape, plan->trees, ams_moments_of(samples->y, rows, 1).mean);
    AMS_TRY(ams_arena_status(scratch));
    AMS_TRY(ams_arena_status(arena));
    size_t width = ams_tree_width(shape);
    Random random = ams_random_stream(plan->seed, 0);
    for (size_t k = 0; k < plan->trees; k++) {
        for (size_t i = 0; i < rows; i++) {
            residuals[i] = samples->y[i] - made->base - sums[i];
        }
        ams_draw_subsample(plan->subsample, &random, weights, rows);
        if (plan->to_newton_steps) {
            plan->to_newton_steps(residuals, weights, rows);
        }
        AMS_TRY(ams_job_progress(job, (double)k / (double)plan->trees));
        AMS_TRY(ams_grow_tree(grower, residuals, weights, plan->learning_rate, &random, arena,
                              &made->trees[k]));
        ams_tree_add(&made->trees[k], columns, width, rows, sums);
    }
    *trees = made;
    return AMS_OK;
}
