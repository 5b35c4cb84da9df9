#include "stats/metrics.h"

#include "base/number.h"

#include <math.h>

const char *const ams_metric_names[METRIC_COUNT] = {"rmse", "mae", "mape_pct", "r2", "mse", "msle"};

void ams_errors_add(Errors *errors, double measured, double predicted) {
    double error = fabs(measured - predicted);
    if (isnan(error)) {
        return;
    }
    ams_moments_add(&errors->measured, measured);
    errors->absolute += error;
    errors->squared += error * error;
    errors->zeros += measured == 0;
    errors->negatives += measured < 0;
    errors->relative += measured == 0 ? 0 : error / fabs(measured);
    /* One negative prediction should not leave a non-negative target without a score. */
    errors->squared_log += ams_square(log1p(fmax(measured, 0)) - log1p(fmax(predicted, 0)));
}

double ams_errors_metric(const Errors *errors, Metric metric) {
    double count = errors->measured.count > 0 ? (double)errors->measured.count : NAN;
    switch (metric) {
    case METRIC_RMSE:
        return sqrt(errors->squared / count);
    case METRIC_MAE:
        return errors->absolute / count;
    case METRIC_MAPE:
        return errors->zeros > 0 ? NAN : 100 * errors->relative / count;
    case METRIC_R2:
        return errors->measured.squares > 0 ? 1 - errors->squared / errors->measured.squares : NAN;
    case METRIC_MSE:
        return errors->squared / count;
    default:
        return errors->negatives > 0 ? NAN : errors->squared_log / count;
    }
}
