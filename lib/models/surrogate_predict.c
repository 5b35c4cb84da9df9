/* Predictions, and the intervals around them. */
#include "base/parallel.h"
#include "models/surrogate.h"
#include "stats/distributions.h"

#include <math.h>

/* A block's working values stay in the cache; a task is worth the start of a thread. */
enum { BLOCK_ROWS = 64, TASK_ROWS = 16 * BLOCK_ROWS };
enum { CHANCE_BISECTIONS = 20 };

typedef struct {
    const Surrogate *surrogate;
    const double *settings;
    size_t rows;
    const bool *wanted;
    const Predicted *out;
} Request;

static ams_status predict_rows(Job *job, size_t task, void *shared) {
    const Request *request = shared;
    const Surrogate *surrogate = request->surrogate;
    size_t end = ams_min_size(request->rows, (task + 1) * TASK_ROWS);
    for (size_t p = 0; p < surrogate->part_count; p++) {
        if (request->wanted && surrogate->part_count > 1 && !request->wanted[p]) {
            continue;
        }
        for (size_t row = task * TASK_ROWS; row < end; row += BLOCK_ROWS) {
            AMS_TRY(request->rows > BLOCK_ROWS ? ams_job_poll(job) : AMS_OK);
            size_t at = row * surrogate->targets + p;
            Predicted out = {request->out->y + at,
                             request->out->spread ? request->out->spread + at : NULL};
            AMS_TRY(ams_part_predict(job, surrogate->learner, &surrogate->parts[p],
                                     request->settings + row * surrogate->space->count,
                                     ams_min_size(BLOCK_ROWS, end - row), &out,
                                     surrogate->targets));
        }
    }
    return AMS_OK;
}

ams_status ams_surrogate_predict(Job *job, const Surrogate *surrogate, const double *settings,
                                 size_t rows, const bool *wanted, const Predicted *out) {
    Request request = {surrogate, settings, rows, wanted, out};
    if (rows <= TASK_ROWS) {
        return predict_rows(job, 0, &request);
    }
    return ams_parallel(job, (rows + TASK_ROWS - 1) / TASK_ROWS, predict_rows, &request);
}

size_t ams_settings_for_level(double level) {
    return (size_t)ceil(level / (1 - level) - 1e-9);
}

/* The conformal quantile: with n settings, the share ceil((n + 1) level) / n of the scores.
 * Replicates do not count towards n, since they share their setting's error. */
static double score_at_level(const Trust *trust, double level) {
    if (trust->score_count == 0 || trust->settings < ams_settings_for_level(level)) {
        return NAN;
    }
    double settings = (double)trust->settings;
    double share = ceil((settings + 1) * level - 1e-9) / settings;
    size_t rank = (size_t)ceil(share * (double)trust->score_count - 1e-9);
    return trust->scores[ams_min_size(ams_max_size(rank, 1), trust->score_count) - 1];
}

double ams_trust_excess(const Trust *trust, size_t factor, double value) {
    if (trust->tested[factor]) {
        return !trust->tested[factor][(size_t)value];
    }
    double beyond = fmax(fmax(trust->low[factor] - value, value - trust->high[factor]), 0);
    double width = trust->high[factor] - trust->low[factor];
    return width > 0 ? fmin(beyond / width, 1e9) : beyond > 0;
}

/* Left-out errors say nothing of ground that was never tested. There, each unit of excess adds as
 * much doubt as the whole scatter of the target. */
static double doubt_outside(const Trust *trust, const double *setting, size_t factors) {
    double squares = 0;
    for (size_t j = 0; j < factors; j++) {
        squares += ams_square(ams_trust_excess(trust, j, setting[j]));
    }
    return trust->sd * sqrt(squares);
}

Estimate ams_estimate(const Surrogate *surrogate, const double *settings,
                      const Predicted *predicted, size_t at) {
    const Trust *trust = &surrogate->trust[at % surrogate->targets];
    size_t factors = surrogate->space->count;
    return (Estimate){trust, predicted->y[at], predicted->spread[at],
                      doubt_outside(trust, settings + at / surrogate->targets * factors, factors)};
}

Level ams_level_of(const Trust *trust, double level) {
    return level > 0 ? (Level){score_at_level(trust, level), ams_normal_quantile((1 + level) / 2)}
                     : (Level){0};
}

double ams_half_width(const Estimate *estimate, Level level) {
    return hypot(level.score * estimate->spread, level.normal_score * estimate->doubt);
}

/* Finds the widest interval that stops short of the value; half of the rest lies beyond it. */
double ams_chance_above(const Estimate *estimate, double value) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < CHANCE_BISECTIONS; step++) {
        double middle = (low + high) / 2;
        bool stops_short = ams_half_width(estimate, ams_level_of(estimate->trust, middle)) <=
                           fabs(value - estimate->y);
        *(stops_short ? &low : &high) = middle;
    }
    return estimate->trust->score_count > 0 ? (1 + copysign(high, estimate->y - value)) / 2 : NAN;
}

ams_status ams_surrogate_forecast(Job *job, const Surrogate *surrogate, const double *settings,
                                  size_t rows, double level, Forecast *forecast) {
    Arena *scratch = &job->scratch;
    size_t targets = surrogate->targets;
    *forecast = (Forecast){AMS_NEW(scratch, rows * targets, double),
                           AMS_NEW(scratch, rows * targets, double),
                           AMS_NEW(scratch, rows * targets, double)};
    Predicted predicted = {forecast->y, AMS_NEW(scratch, rows * targets, double)};
    AMS_TRY(ams_arena_status(scratch));
    AMS_TRY(ams_surrogate_predict(job, surrogate, settings, rows, NULL, &predicted));

    for (size_t t = 0; t < targets; t++) {
        const Trust *trust = &surrogate->trust[t];
        Level wanted = ams_level_of(trust, level);
        for (size_t i = 0; i < rows; i++) {
            size_t at = i * targets + t;
            Estimate estimate = ams_estimate(surrogate, settings, &predicted, at);
            double half = ams_half_width(&estimate, wanted);
            bool stops_at_zero =
                trust->never_negative && forecast->y[at] >= 0 && half > forecast->y[at];
            forecast->low[at] = stops_at_zero ? 0 : forecast->y[at] - half;
            forecast->high[at] = forecast->y[at] + half;
        }
    }
    return AMS_OK;
}
