/* Finds factors that kept to part of their values at one level of another. */
#include "space/dependence/search.h"
#include "stats/moments.h"

#include <math.h>

enum { MOST_CONFINING_LABELS = 100 };

/* What holds at a level of a number holds up to half way to the next, so no step escapes it. */
static void span_level(const DependenceSearch *search, size_t source, size_t level,
                       double *values) {
    const Groups *levels = &search->levels[source];
    bool is_number = search->space->factors[source].type != FACTOR_CATEGORY;
    double own = values[CONFINED_LEVEL] = value_at(search, levels->first_row[level], source);
    double below = -INFINITY;
    double above = INFINITY;
    for (size_t other = 0; other < levels->count; other++) {
        double value = value_at(search, levels->first_row[other], source);
        below = value < own ? fmax(below, value) : below;
        above = value > own ? fmin(above, value) : above;
    }
    values[CONFINED_FROM] = is_number && isfinite(below) ? (below + own) / 2 : own;
    values[CONFINED_TO] = is_number && isfinite(above) ? (own + above) / 2 : own;
}

/* Fills `values` as DEPENDENCE_CONFINED describes, and returns their count. */
static size_t values_at_level(const DependenceSearch *search, size_t factor, size_t source,
                              size_t level, double *values) {
    const Groups *levels = &search->levels[source];
    double *seen = values + CONFINED_VALUES;
    size_t count = 0;
    span_level(search, source, level, values);
    for (size_t i = 0; i < search->rows; i++) {
        if (levels->of_row[i] == level) {
            seen[count++] = value_at(search, i, factor);
        }
    }
    if (search->space->factors[factor].type == FACTOR_CATEGORY) {
        return CONFINED_VALUES + ams_distinct_numbers(seen, count);
    }
    Moments span = ams_moments_of(seen, count, 1);
    seen[0] = span.low;
    seen[1] = span.high;
    return CONFINED_VALUES + 2;
}

/* The share of all settings whose factor lies within the confinement. */
static double share_within(const DependenceSearch *search, const Dependence *confined,
                           double *setting) {
    const Groups *levels = &search->levels[confined->factor];
    size_t within = 0;
    setting[confined->sources[0]] = confined->values[CONFINED_LEVEL];
    for (size_t level = 0; level < levels->count; level++) {
        setting[confined->factor] = value_at(search, levels->first_row[level], confined->factor);
        within += ams_dependence_holds(search->space, confined, setting) ? levels->size[level] : 0;
    }
    return (double)within / (double)search->rows;
}

static ams_status try_confined(DependenceSearch *search, size_t factor, size_t source,
                               double *values, double *setting) {
    const Groups *levels = &search->levels[source];
    double factor_levels = (double)search->levels[factor].count;
    double tried = ams_square((double)search->width) * (double)levels->count;
    for (size_t level = 0; level < levels->count; level++) {
        double members = (double)levels->size[level];
        Dependence confined = {DEPENDENCE_CONFINED,
                               factor,
                               &source,
                               1,
                               values,
                               values_at_level(search, factor, source, level, values)};
        double share = share_within(search, &confined, setting);
        /* The bounds were picked from the data, in one of about this many ways. */
        double log_choices =
            search->space->factors[factor].type == FACTOR_CATEGORY
                ? fmin(factor_levels * M_LN2,
                       (double)(confined.value_count - CONFINED_VALUES) * log(factor_levels))
                : log(fmin(members / share, ams_square(factor_levels)));
        if (members * log(share) + log_choices < log(FALSE_ALARM_RATE / tried)) {
            AMS_TRY(ams_keep_dependence(search, confined));
        }
    }
    return AMS_OK;
}

ams_status ams_find_confined(DependenceSearch *search) {
    double *values = AMS_NEW(&search->job->scratch, search->rows + CONFINED_VALUES + 1, double);
    double *setting = AMS_NEW(&search->job->scratch, search->width, double);
    AMS_TRY(ams_arena_status(&search->job->scratch));
    for (size_t source = 0; source < search->width; source++) {
        size_t levels = search->levels[source].count;
        size_t most = search->space->factors[source].type == FACTOR_CATEGORY ? MOST_CONFINING_LABELS
                                                                             : MOST_PLANNED_LEVELS;
        AMS_TRY(ams_job_poll(search->job));
        for (size_t factor = 0; levels <= most && factor < search->width; factor++) {
            if (!ams_share_cluster(search, factor, &source, 1) &&
                !ams_share_mixture(search, factor, &source, 1)) {
                AMS_TRY(try_confined(search, factor, source, values, setting));
            }
        }
    }
    return AMS_OK;
}
