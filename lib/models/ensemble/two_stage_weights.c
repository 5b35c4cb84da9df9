/* Stage two: in each of many runs, grey wolves seek the weights that best fit a sample of the
 * specimens, drawn for that run. */
#include "base/parallel.h"
#include "models/ensemble/two_stage.h"
#include "optim/swarm/swarm.h"
#include "stats/moments.h"

#include <string.h>

/* The runs' random streams lie apart from those of stage one. */
static const uint64_t RUN_STREAMS = UINT64_MAX;

typedef struct {
    const Training *training;
    const Measurements *measurements;
    TwoStage *ensemble;
    double *predicted; /* bases x rows */
    double *weights;   /* runs x bases */
} Stage;

typedef struct {
    size_t *rows;
    Measurements sample;
    size_t bases;
    double *predicted; /* bases x the sample's rows */
    double *weights, *residuals;
    Convergence convergence;
} Run;

/* With replicates, one specimen of each setting. Without, that would be the same sample each time,
 * so as many are drawn with replacement. NULL if the arena fails. */
static size_t *draw_rows(Arena *arena, const Samples *samples, Random *random) {
    size_t *seen = AMS_NEW(arena, samples->settings, size_t);
    size_t *rows = AMS_NEW(arena, samples->settings, size_t);
    if (arena->failed) {
        return NULL;
    }
    if (samples->rows < 2 * samples->settings) {
        for (size_t s = 0; s < samples->settings; s++) {
            rows[s] = ams_random_below(random, samples->rows);
        }
        return rows;
    }
    for (size_t i = 0; i < samples->rows; i++) {
        size_t setting = samples->setting[i];
        if (ams_random_below(random, ++seen[setting]) == 0) {
            rows[setting] = i;
        }
    }
    return rows;
}

static ams_status prepare_run(Arena *arena, const Stage *stage, Random *random, Run *run) {
    const Samples *samples = &stage->training->samples;
    size_t bases = stage->ensemble->base_count;
    size_t count = samples->settings;
    size_t iterations = ams_config_size(stage->training->config, "weight_iterations");
    *run = (Run){.rows = draw_rows(arena, samples, random),
                 .bases = bases,
                 .predicted = AMS_NEW(arena, bases * count, double),
                 .weights = AMS_NEW(arena, bases, double),
                 .residuals = AMS_NEW(arena, count, double),
                 .convergence = {AMS_NEW(arena, iterations, double), iterations}};
    AMS_TRY(ams_measurements_subset(arena, stage->measurements, run->rows, count, &run->sample));
    for (size_t b = 0; b < bases; b++) {
        for (size_t i = 0; i < count; i++) {
            run->predicted[b * count + i] = stage->predicted[b * samples->rows + run->rows[i]];
        }
    }
    return AMS_OK;
}

/* A wolf is shifted to a sum of 1. Dividing by its sum instead would let the weights explode. */
static double cost_of_wolf(void *data, const double *wolf) {
    const Run *run = data;
    double excess = -1;
    for (size_t b = 0; b < run->bases; b++) {
        excess += wolf[b];
    }
    for (size_t b = 0; b < run->bases; b++) {
        run->weights[b] = wolf[b] - excess / (double)run->bases;
    }
    return ams_measurements_loss(&run->sample, run->predicted, run->weights, run->bases,
                                 run->residuals);
}

/* Leaves the run with its best weights, and their residuals. */
static ams_status hunt(Job *job, const Stage *stage, size_t index, Run *run) {
    const Config *config = stage->training->config;
    Random random = ams_random_stream(ams_random_seed(stage->training->seed, RUN_STREAMS), index);
    double *best = AMS_NEW(&job->scratch, stage->ensemble->base_count, double);
    AMS_TRY(prepare_run(&job->scratch, stage, &random, run));
    SwarmProblem problem = {.cost = cost_of_wolf,
                            .data = run,
                            .size = run->bases,
                            .bound = ams_config_number(config, "weight_bound"),
                            .agents = ams_config_size(config, "agents"),
                            .iterations = run->convergence.count};
    AMS_TRY(
        ams_swarm_minimise(job, &ams_grey_wolves, &problem, random, best, run->convergence.losses));
    stage->ensemble->run_losses[index] = cost_of_wolf(run, best);
    return AMS_OK;
}

static ams_status do_run(Job *job, size_t index, void *shared) {
    const Stage *stage = shared;
    Run run;
    AMS_TRY(hunt(job, stage, index, &run));
    memcpy(stage->weights + index * run.bases, run.weights, run.bases * sizeof *run.weights);
    return AMS_OK;
}

double *ams_two_stage_metrics(Arena *arena, const Errors *errors) {
    double *metrics = AMS_NEW(arena, METRIC_COUNT, double);
    for (Metric metric = 0; metrics && metric < METRIC_COUNT; metric++) {
        metrics[metric] = ams_errors_metric(errors, metric);
    }
    return metrics;
}

/* Repeating the one run costs less than keeping every run's curve and sample. */
static ams_status record_run(Job *job, const Stage *stage, size_t index, Arena *arena) {
    const Training *training = stage->training;
    TwoStage *ensemble = stage->ensemble;
    Run run;
    AMS_TRY(hunt(job, stage, index, &run));
    Errors errors = {0};
    for (size_t i = 0; i < run.sample.rows; i++) {
        ams_errors_add(&errors, training->measured[run.rows[i]],
                       ams_unscaled(training->scales[0], run.sample.y[i] - run.residuals[i]));
    }
    ensemble->best_run_errors = ams_two_stage_metrics(arena, &errors);
    ensemble->convergence = run.convergence;
    ensemble->convergence.losses =
        AMS_COPY(arena, run.convergence.losses, run.convergence.count, double);
    return ams_arena_status(arena);
}

static size_t best_run(const TwoStage *ensemble) {
    size_t best = 0;
    for (size_t run = 1; run < ensemble->run_count; run++) {
        best = ensemble->run_losses[run] < ensemble->run_losses[best] ? run : best;
    }
    return best;
}

static void keep_weights(const Stage *stage, size_t best) {
    const TwoStage *ensemble = stage->ensemble;
    size_t bases = ensemble->base_count;
    for (size_t b = 0; b < bases; b++) {
        ensemble->bases[b].weight =
            ams_config_is(stage->training->config, "keep_weights", "best")
                ? stage->weights[best * bases + b]
                : ams_moments_of(stage->weights + b, ensemble->run_count, bases).mean;
    }
}

ams_status ams_two_stage_weigh(Job *job, const Training *training, const Measurements *measurements,
                               Arena *arena, TwoStage *ensemble) {
    size_t bases = ensemble->base_count;
    size_t rows = measurements->rows;
    ensemble->run_count = ams_config_size(training->config, "runs");
    ensemble->run_losses = AMS_NEW(arena, ensemble->run_count, double);
    Stage stage = {training, measurements, ensemble, AMS_NEW(&job->scratch, bases * rows, double),
                   AMS_NEW(&job->scratch, ensemble->run_count * bases, double)};
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t b = 0; b < bases; b++) {
        for (size_t i = 0; i < rows; i++) {
            stage.predicted[b * rows + i] =
                ams_two_stage_base_value(ensemble, b, measurements->x + i * measurements->factors);
        }
    }
    AMS_TRY(ams_parallel(job, ensemble->run_count, do_run, &stage));
    size_t best = best_run(ensemble);
    keep_weights(&stage, best);
    return record_run(job, &stage, best, arena);
}
