#include "stats/moments.h"

#include <math.h>

/* Welford's update, which does not lose digits to a large mean. */
void ams_moments_add(Moments *moments, double value) {
    if (isnan(value)) {
        return;
    }
    moments->low = moments->count == 0 || value < moments->low ? value : moments->low;
    moments->high = moments->count == 0 || value > moments->high ? value : moments->high;
    double step = value - moments->mean;
    moments->count++;
    moments->mean += step / (double)moments->count;
    moments->squares += step * (value - moments->mean);
}

Moments ams_moments_of(const double *values, size_t count, size_t stride) {
    Moments moments = {0};
    for (size_t i = 0; i < count; i++) {
        ams_moments_add(&moments, values[i * stride]);
    }
    return moments;
}

double ams_moments_mean(const Moments *moments) {
    return moments->count > 0 ? moments->mean : NAN;
}

double ams_moments_sd(const Moments *moments) {
    return moments->count > 1 ? sqrt(moments->squares / (double)(moments->count - 1)) : NAN;
}

double ams_skewness(const double *values, size_t count) {
    Moments moments = ams_moments_of(values, count, 1);
    double sd = sqrt(moments.squares / (double)count);
    double mean_cube = 0;
    for (size_t i = 0; moments.low < moments.high && i < count; i++) {
        double z = (values[i] - moments.mean) / sd;
        mean_cube += z * z * z / (double)count;
    }
    return mean_cube;
}
