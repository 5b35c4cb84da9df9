#include "models/net/train.h"

#include "data/splits.h"
#include "models/net/loss.h"
#include "optim/gradient.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS_TO_SETTLE = 2048 };

static const double VALIDATION_FOR_STOPPING = 0.15;

typedef struct {
    const Samples *samples;
    Network *network;
    Loss loss;
    Random random;
    Split split; /* its test rows are for validation */
    size_t batch_size;
    Pass learning, checking;
    size_t checking_rows;
    double *x; /* the rows of a pass, side by side */
    Stepper stepper;
    float *gradient;
    float *kept; /* the best weights so far, or the sum of those being averaged */
} Trainer;

static ams_status hold_out(Job *job, const Config *config, Trainer *trainer) {
    const Samples *samples = trainer->samples;
    double share = ams_config_number(config, "validation");
    if (isnan(share)) {
        share = ams_config_size(config, "patience") > 0 ? VALIDATION_FOR_STOPPING : 0;
    } else if (share == 0 && ams_config_size(config, "patience") > 0) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "early stopping needs rows to watch: raise option 'validation', or set "
                        "option 'patience' to 0");
    }
    bool holds = share > 0 && samples->settings > 1;
    Random random = {ams_random_bits(&trainer->random)};
    const size_t *fold = holds ? ams_deal_holdout(&job->scratch, samples, share, random)
                               : AMS_NEW(&job->scratch, samples->rows, size_t);
    return ams_split_at(&job->scratch, fold, samples->rows, holds ? 0 : 1, &trainer->split);
}

static ams_status start(Job *job, const Training *training, Trainer *trainer) {
    Arena *scratch = &job->scratch;
    const Config *config = training->config;
    const Network *network = trainer->network;
    AMS_TRY(ams_loss_choose(job, training, &trainer->loss));
    AMS_TRY(hold_out(job, config, trainer));
    trainer->batch_size =
        ams_min_size(ams_config_size(config, "batch_size"), trainer->split.train_count);
    trainer->checking_rows = ams_min_size(training->samples.rows, MOST_ROWS_TO_SETTLE);
    size_t most_rows = ams_max_size(trainer->batch_size, trainer->checking_rows);
    trainer->x = AMS_NEW(scratch, most_rows * training->samples.factors, double);
    trainer->gradient = AMS_NEW(scratch, network->parameter_count, float);
    trainer->kept = AMS_NEW(scratch, network->parameter_count, float);
    AMS_TRY(ams_pass_create(scratch, network, trainer->checking_rows, false, &trainer->checking));
    AMS_TRY(ams_pass_create(scratch, network, trainer->batch_size, true, &trainer->learning));
    trainer->learning.dropout = (float)ams_config_number(config, "dropout");
    trainer->learning.random = &trainer->random;
    return ams_stepper_start(scratch, (GradientRule)ams_config_size(config, "optimizer"),
                             ams_config_number(config, "learning_rate"), network->parameter_count,
                             &trainer->stepper);
}

static const double *gather(const Trainer *trainer, const size_t *rows, size_t count) {
    size_t width = trainer->samples->factors;
    for (size_t i = 0; i < count; i++) {
        memcpy(trainer->x + i * width, trainer->samples->x + rows[i] * width,
               width * sizeof(double));
    }
    return trainer->x;
}

/* The batches are as even as can be: a last one of a row or two would ruin its normalisation. */
static ams_status learn_epoch(Job *job, Trainer *trainer, LossSums *sums) {
    size_t count = trainer->split.train_count;
    size_t batches = (count + trainer->batch_size - 1) / trainer->batch_size;
    ams_random_shuffle(&trainer->random, trainer->split.train, count);
    for (size_t batch = 0; batch < batches; batch++) {
        const size_t *rows = trainer->split.train + batch * count / batches;
        size_t size = (batch + 1) * count / batches - batch * count / batches;
        ams_network_forward(&trainer->learning, gather(trainer, rows, size), size);
        ams_loss_add(&trainer->loss, &trainer->learning, rows, sums);
        ams_network_backward(&trainer->learning, trainer->gradient);
        ams_stepper_step(&trainer->stepper, trainer->gradient, trainer->network->parameters);
        AMS_TRY(ams_job_poll(job));
    }
    return AMS_OK;
}

static void settle(Trainer *trainer) {
    size_t count = ams_min_size(trainer->split.train_count, trainer->checking_rows);
    ams_network_settle(trainer->network, &trainer->checking,
                       gather(trainer, trainer->split.train, count), count);
}

static LossSums check_rows(Trainer *trainer, const size_t *rows, size_t count) {
    LossSums sums = {0};
    for (size_t first = 0; first < count; first += trainer->checking_rows) {
        size_t size = ams_min_size(trainer->checking_rows, count - first);
        ams_network_forward(&trainer->checking, gather(trainer, rows + first, size), size);
        ams_loss_add(&trainer->loss, &trainer->checking, rows + first, &sums);
    }
    return sums;
}

static void record(const LossSums *sums, double *cells) {
    double count = sums->cells > 0 ? sums->cells : NAN;
    cells[0] = sums->loss / count;
    cells[1] = sums->absolute / count;
    cells[2] = 100 * sums->relative / count;
}

static ams_status refuse_divergence(Job *job) {
    return AMS_FAIL(job, AMS_ERROR_NUMERIC, "the network diverged; lower option 'learning_rate'");
}

/* Gives the validation loss, or NaN without validation rows. */
static ams_status run_epoch(Job *job, Trainer *trainer, double *curve, double *validation_loss) {
    LossSums learnt = {0};
    AMS_TRY(learn_epoch(job, trainer, &learnt));
    if (trainer->split.test_count > 0) {
        settle(trainer);
    }
    LossSums checked = check_rows(trainer, trainer->split.test, trainer->split.test_count);
    record(&learnt, curve);
    record(&checked, curve + AMS_CURVE_COLUMNS / 2);
    *validation_loss = curve[AMS_CURVE_COLUMNS / 2];
    return isfinite(learnt.loss + checked.loss) ? AMS_OK : refuse_divergence(job);
}

static void copy_weights(const Trainer *trainer, float *to, const float *from) {
    memcpy(to, from, trainer->network->parameter_count * sizeof *to);
}

/* Ends with the weights of the best epoch. */
static ams_status train_until_stale(Job *job, Trainer *trainer, size_t epochs, size_t patience,
                                    TrainedNetwork *trained) {
    double best = INFINITY;
    for (size_t stale = 0; trained->epochs < epochs && stale < patience; trained->epochs++) {
        double loss = 0;
        AMS_TRY(
            run_epoch(job, trainer, trained->curve + trained->epochs * AMS_CURVE_COLUMNS, &loss));
        AMS_TRY(ams_job_progress(job, (double)trained->epochs / (double)epochs));
        stale = loss < best ? 0 : stale + 1;
        if (loss < best) {
            best = loss;
            copy_weights(trainer, trainer->kept, trainer->network->parameters);
        }
    }
    copy_weights(trainer, trainer->network->parameters, trainer->kept);
    return AMS_OK;
}

/* At a constant learning rate the weights wander around a minimum, and their mean over the last
 * epochs lies nearer to it than any one of them. */
static ams_status train_and_average(Job *job, Trainer *trainer, size_t epochs, double share,
                                    TrainedNetwork *trained) {
    size_t averaged = ams_max_size(1, (size_t)(share * (double)epochs));
    const Network *network = trainer->network;
    float weight = 1 / (float)averaged;
    for (; trained->epochs < epochs; trained->epochs++) {
        double loss = 0;
        AMS_TRY(
            run_epoch(job, trainer, trained->curve + trained->epochs * AMS_CURVE_COLUMNS, &loss));
        AMS_TRY(ams_job_progress(job, (double)trained->epochs / (double)epochs));
        for (size_t k = 0; trained->epochs + averaged >= epochs && k < network->parameter_count;
             k++) {
            trainer->kept[k] += weight * network->parameters[k];
        }
    }
    copy_weights(trainer, network->parameters, trainer->kept);
    return AMS_OK;
}

ams_status ams_network_train(Job *job, const Training *training, const Architecture *architecture,
                             Arena *arena, TrainedNetwork *trained) {
    const Config *config = training->config;
    size_t epochs = ams_config_size(config, "epochs");
    size_t patience = ams_config_size(config, "patience");
    Trainer trainer = {.samples = &training->samples,
                       .network = &trained->network,
                       .random = ams_random_stream(training->seed, 0)};
    *trained = (TrainedNetwork){.curve = AMS_NEW(arena, epochs * AMS_CURVE_COLUMNS, double)};
    AMS_TRY(
        ams_network_create(arena, training->shape, architecture, &trainer.random, trainer.network));
    AMS_TRY(start(job, training, &trainer));
    if (patience > 0 && trainer.split.test_count > 0) {
        AMS_TRY(train_until_stale(job, &trainer, epochs, patience, trained));
    } else {
        AMS_TRY(train_and_average(job, &trainer, epochs, ams_config_number(config, "averaging"),
                                  trained));
    }
    settle(&trainer);
    LossSums final = check_rows(&trainer, trainer.split.train, trainer.split.train_count);
    return isfinite(final.loss) ? AMS_OK : refuse_divergence(job);
}
