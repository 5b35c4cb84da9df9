/* Errors of predictions, in the units of the measurements. */
#ifndef AMS_STATS_METRICS_H
#define AMS_STATS_METRICS_H

#include "stats/moments.h"

typedef enum {
    METRIC_RMSE,
    METRIC_MAE,
    METRIC_MAPE,
    METRIC_R2,
    METRIC_MSE,
    METRIC_MSLE,
    METRIC_COUNT
} Metric;

/* The result columns, in that order. */
extern const char *const ams_metric_names[METRIC_COUNT];

/* Start from {0}. */
typedef struct {
    Moments measured;
    double absolute, squared, relative, squared_log;
    size_t zeros;     /* measurements for which MAPE is undefined */
    size_t negatives; /* measurements for which MSLE is undefined */
} Errors;

/* Ignores a pair with a NaN. */
void ams_errors_add(Errors *errors, double measured, double predicted);

/* NaN where it is undefined. MAPE is in percent. */
double ams_errors_metric(const Errors *errors, Metric metric);

#endif
