#include "models/net/loss.h"

#include "stats/moments.h"

#include <math.h>

static ams_status check_no_zero(Job *job, const Training *training, size_t t) {
    const Samples *samples = &training->samples;
    for (size_t at = t; at < samples->rows * samples->targets; at += samples->targets) {
        if (training->measured[at] == 0) {
            return AMS_FAIL(job, AMS_ERROR_DATA,
                            "MAPE is undefined for '%s', which has a zero; set option 'loss' to "
                            "auto, mse or mae",
                            training->target_names[t]);
        }
    }
    return AMS_OK;
}

ams_status ams_loss_choose(Job *job, const Training *training, Loss *loss) {
    const Samples *samples = &training->samples;
    const Config *config = training->config;
    *loss = (Loss){training, AMS_NEW(&job->scratch, samples->targets, LossType)};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t t = 0; t < samples->targets; t++) {
        bool positive =
            ams_moments_of(training->measured + t, samples->rows, samples->targets).low > 0;
        if (ams_config_is(config, "loss", "mape") ||
            (ams_config_is(config, "loss", "auto") && positive)) {
            AMS_TRY(check_no_zero(job, training, t));
            loss->types[t] = LOSS_MAPE;
        } else {
            loss->types[t] = ams_config_is(config, "loss", "mae") ? LOSS_MAE : LOSS_MSE;
        }
    }
    return AMS_OK;
}

/* Adds one cell to the sums, and returns the derivative of its loss. */
static double add_cell(LossType type, double error, double spread, double measured,
                       LossSums *sums) {
    double relative_unit = measured == 0 ? NAN : spread / fabs(measured);
    sums->cells++;
    sums->absolute += fabs(error) * spread;
    sums->relative += fabs(error) * relative_unit;
    if (type == LOSS_MSE) {
        sums->loss += error * error;
        return 2 * error;
    }
    double weight = type == LOSS_MAPE ? relative_unit : 1;
    sums->loss += weight * fabs(error);
    return copysign(weight, error);
}

void ams_loss_add(const Loss *loss, const Pass *pass, const size_t *rows, LossSums *sums) {
    const Training *training = loss->training;
    size_t targets = training->samples.targets;
    size_t width = pass->network->output.width;
    double share = 1 / (double)(pass->rows * targets);
    LossSums running = *sums;
    for (size_t i = 0; i < pass->rows; i++) {
        for (size_t t = 0; t < targets; t++) {
            size_t at = rows[i] * targets + t;
            double slope = 0;
            if (!isnan(training->measured[at])) {
                double error = pass->output.values[i * width + t] - training->samples.y[at];
                slope = add_cell(loss->types[t], error, training->scales[t].spread,
                                 training->measured[at], &running);
            }
            if (pass->output.gradient) {
                pass->output.gradient[i * width + t] = (float)(slope * share);
            }
        }
    }
    *sums = running;
}
