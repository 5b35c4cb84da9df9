/* A value is compared, in ratios, with what the other specimens lead one to expect. It is a slip if
 * it misses by far more than any other does, and would fit in if its decimal point were moved.
 * Judging by the worst of the others, not by a standard deviation, spares data with long tails.
 *
 * Three expectations are tried, since each sees what the others miss: the middle of all values, the
 * replicates of the setting, and a sum of the factors' effects. */
#include "data/slips.h"

#include "stats/moments.h"
#include "tensor/linalg.h"

#include <math.h>

enum { FEWEST_OTHERS = 5, MOST_SUSPECTS = 6, MOST_COLUMNS = 100 };

/* In decades, or in multiples of the worst miss among the others. */
static const double LEAST_MISS = 0.6;
static const double LEAST_LEAD = 2.5;
static const double LEAD_FOR_EACH = 0.5;
static const double MOST_OTHER_MISS = 0.4;
static const double CLEAR_LEAD = 4;
static const double MOST_MENDED_MISS = 1.5;
static const double MENDED_SLACK = 0.1;

static const double LEAST_PLAIN_LEAD =
    4; /* over their mean miss: about three standard deviations */
static const double RIDGE = 0.05;

typedef struct {
    size_t count;
    size_t *sample;
    double *logs; /* of the values' sizes, to base 10 */
    const Samples *samples;
    bool reaches_zero; /* then a small value is no surprise */
    double *design;    /* count x columns, row by row; no columns if there would be too many */
    size_t columns;
} SlipValues;

/* Fills in what is expected of each value from the others that are not suspect, or NaN. */
typedef ams_status (*Expectation)(Job *job, const SlipValues *values, const bool *is_suspect,
                                  double *expected);

static ams_status expect_middle(Job *job, const SlipValues *values, const bool *is_suspect,
                                double *expected) {
    double *kept = AMS_NEW(&job->scratch, values->count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    size_t count = 0;
    for (size_t i = 0; i < values->count; i++) {
        kept[count] = values->logs[i];
        count += !is_suspect[i];
    }
    ams_sort_numbers(kept, count);
    for (size_t i = 0; i < values->count; i++) {
        expected[i] = (kept[count / 4] + kept[count - 1 - count / 4]) / 2;
    }
    return AMS_OK;
}

static size_t setting_of(const SlipValues *values, size_t i) {
    return values->samples->setting[values->sample[i]];
}

/* Two replicates miss each other equally. The tie goes against the one further from the middle. */
static ams_status expect_replicates(Job *job, const SlipValues *values, const bool *is_suspect,
                                    double *expected) {
    Moments *at_setting = AMS_NEW(&job->scratch, values->samples->settings, Moments);
    AMS_TRY(expect_middle(job, values, is_suspect, expected));
    for (size_t i = 0; i < values->count; i++) {
        ams_moments_add(&at_setting[setting_of(values, i)], is_suspect[i] ? NAN : values->logs[i]);
    }
    for (size_t i = 0; i < values->count; i++) {
        const Moments *own = &at_setting[setting_of(values, i)];
        double others = (double)own->count - !is_suspect[i];
        double sum = own->mean * (double)own->count - (is_suspect[i] ? 0 : values->logs[i]);
        double miss = others > 0 ? values->logs[i] - sum / others : NAN;
        expected[i] = values->logs[i] - miss * (1 + 1e-9 * fabs(values->logs[i] - expected[i]));
    }
    return AMS_OK;
}

/* Ridge regression, whose left-out predictions follow from the leverages. */
static ams_status expect_effects(Job *job, const SlipValues *values, const bool *is_suspect,
                                 double *expected) {
    size_t width = values->columns;
    double *gram = AMS_NEW(&job->scratch, width * width, double);
    double *slopes = AMS_NEW(&job->scratch, width, double);
    double *solved = AMS_COPY(&job->scratch, values->design, values->count * width, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < values->count; i++) {
        const double *row = values->design + i * width;
        expected[i] = NAN;
        for (size_t a = 0; !is_suspect[i] && a < width; a++) {
            slopes[a] += row[a] * values->logs[i];
            for (size_t b = a; b < width; b++) {
                gram[a * width + b] += row[a] * row[b];
            }
        }
    }
    for (size_t a = 1; a < width; a++) {
        gram[a * width + a] += RIDGE;
    }
    if (width == 0 || !ams_cholesky(gram, width)) {
        return AMS_OK;
    }
    ams_cholesky_solve(gram, width, slopes);
    ams_lower_solve(gram, width, solved, values->count);
    for (size_t i = 0; i < values->count; i++) {
        double leverage =
            is_suspect[i] ? 0 : ams_inner_product(solved + i * width, solved + i * width, width);
        double miss =
            values->logs[i] - ams_inner_product(values->design + i * width, slopes, width);
        expected[i] = values->logs[i] - miss / (1 - leverage);
    }
    return AMS_OK;
}

/* A constant, then a column for each label, or a line and a square for a number. */
static ams_status make_design(Job *job, const Space *space, SlipValues *values) {
    const Samples *samples = values->samples;
    size_t width = 1;
    for (size_t j = 0; j < space->count; j++) {
        width += space->factors[j].type == FACTOR_CATEGORY ? space->factors[j].label_count : 2;
    }
    values->columns = width = width <= MOST_COLUMNS ? width : 0;
    values->design = AMS_NEW(&job->scratch, values->count * width, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t j = 0, column = 1; width > 0 && j < space->count; j++) {
        bool is_category = space->factors[j].type == FACTOR_CATEGORY;
        Moments span = ams_moments_of(samples->x + j, samples->rows, samples->factors);
        for (size_t i = 0; i < values->count; i++) {
            double *row = values->design + i * width;
            double x = samples->x[values->sample[i] * samples->factors + j];
            row[0] = 1;
            if (is_category) {
                row[column + (size_t)x] = 1;
            } else if (span.high > span.low) {
                row[column] = 2 * (x - span.low) / (span.high - span.low) - 1;
                row[column + 1] = ams_square(row[column]);
            }
        }
        column += is_category ? space->factors[j].label_count : 2;
    }
    return AMS_OK;
}

/* How far the values that are not suspect lie from what is expected of them. */
typedef struct {
    size_t count, worst;
    double decades; /* of the worst */
    Moments plain;  /* of the misses' sizes in the target's own unit */
    Moments logs;   /* of the values themselves */
} Misses;

static double plain_miss(const SlipValues *values, const double *expected, size_t i) {
    return fabs(pow(10, values->logs[i]) - pow(10, expected[i]));
}

static Misses misses_of(const SlipValues *values, const bool *is_suspect, const double *expected) {
    Misses misses = {0};
    for (size_t i = 0; i < values->count; i++) {
        double miss = fabs(values->logs[i] - expected[i]);
        ams_moments_add(&misses.logs, is_suspect[i] ? NAN : values->logs[i]);
        if (!is_suspect[i] && !isnan(miss)) {
            misses.worst = misses.count++ == 0 || miss > misses.decades ? i : misses.worst;
            misses.decades = fmax(misses.decades, miss);
            ams_moments_add(&misses.plain, plain_miss(values, expected, i));
        }
    }
    return misses;
}

/* Replicates that agree vouch for each other, however far they lie from the rest. */
static bool is_confirmed(const SlipValues *values, size_t suspect) {
    size_t agreeing = 0;
    size_t others = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (i != suspect && setting_of(values, i) == setting_of(values, suspect)) {
            others++;
            agreeing += fabs(values->logs[i] - values->logs[suspect]) < LEAST_MISS;
        }
    }
    return others > 0 && agreeing == others;
}

/* Several values that stand apart together may be the tail of the data, so each further suspect
 * needs a longer lead. Near zero any ratio may occur, so both tests are made in the target's own
 * unit too, unless the others keep so close in ratio that there is no doubt. */
static int slipped_power(const SlipValues *values, const double *expected, const Misses *others,
                         size_t i, size_t suspects) {
    double miss = values->logs[i] - expected[i];
    double lead = fabs(miss) / others->decades;
    double usual = pow(10, expected[i]);
    double mended = pow(10, values->logs[i] - round(miss));
    bool stands_out = fabs(miss) >= LEAST_MISS && (miss > 0 || !values->reaches_zero) &&
                      lead >= LEAST_LEAD + LEAD_FOR_EACH * (double)(suspects - 1);
    bool is_clear = lead >= CLEAR_LEAD ||
                    (others->decades <= MOST_OTHER_MISS &&
                     plain_miss(values, expected, i) > LEAST_PLAIN_LEAD * others->plain.mean);
    bool would_fit =
        fabs(miss - round(miss)) <= MOST_MENDED_MISS * others->decades + MENDED_SLACK &&
        fabs(mended - usual) <= MOST_MENDED_MISS * others->plain.high + MENDED_SLACK * usual &&
        values->logs[i] - round(miss) >= others->logs.low - LEAST_MISS / 2 &&
        values->logs[i] - round(miss) <= others->logs.high + LEAST_MISS / 2;
    return stands_out && is_clear && would_fit && !is_confirmed(values, i) ? (int)round(miss) : 0;
}

/* One slip can hide another, so the worst are set aside one after another. Whenever all of those
 * set aside are slips among the rest, they are marked. */
static ams_status search(Job *job, const SlipValues *values, Expectation expect, int *powers) {
    size_t most = ams_min_size(MOST_SUSPECTS, 2 + values->count / 20);
    size_t suspects[MOST_SUSPECTS + 1];
    bool *is_suspect = AMS_NEW(&job->scratch, values->count, bool);
    double *expected = AMS_NEW(&job->scratch, values->count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t count = 0; count <= most; count++) {
        AMS_TRY(expect(job, values, is_suspect, expected));
        Misses others = misses_of(values, is_suspect, expected);
        if (others.count < FEWEST_OTHERS) {
            break;
        }
        int found[MOST_SUSPECTS];
        bool are_slips = true;
        for (size_t k = 0; k < count; k++) {
            found[k] = slipped_power(values, expected, &others, suspects[k], count);
            are_slips &= found[k] != 0;
        }
        for (size_t k = 0; are_slips && k < count; k++) {
            powers[values->sample[suspects[k]]] = found[k];
        }
        if (others.decades < LEAST_MISS / 2) { /* even one slip that another hides misses by more */
            break;
        }
        suspects[count] = others.worst;
        is_suspect[others.worst] = true;
    }
    return AMS_OK;
}

/* False if the target has both signs, or too little spread to hold a slip. */
static bool gather_values(const Samples *samples, size_t target, SlipValues *values) {
    Moments signs = {0};
    for (size_t i = 0; i < samples->rows; i++) {
        size_t at = i * samples->targets + target;
        if (isnan(samples->y[at]) || (samples->is_earlier && samples->is_earlier[i])) {
            continue;
        }
        ams_moments_add(&signs, samples->y[at]);
        values->reaches_zero |= samples->y[at] == 0 || ams_censored_side(samples, at) < 0;
        if (samples->y[at] != 0 && ams_censored_side(samples, at) == 0) {
            values->sample[values->count] = i;
            values->logs[values->count++] = log10(fabs(samples->y[at]));
        }
    }
    Moments logs = ams_moments_of(values->logs, values->count, 1);
    return (signs.low >= 0 || signs.high <= 0) && logs.high - logs.low >= LEAST_MISS;
}

static ams_status find(Job *job, const Space *space, const Samples *samples, size_t target,
                       int *powers) {
    static const Expectation EXPECTATIONS[] = {expect_middle, expect_effects, expect_replicates};
    SlipValues values = {.sample = AMS_NEW(&job->scratch, samples->rows, size_t),
                         .logs = AMS_NEW(&job->scratch, samples->rows, double),
                         .samples = samples};
    AMS_TRY(ams_arena_status(&job->scratch));
    if (!gather_values(samples, target, &values)) {
        return AMS_OK;
    }
    AMS_TRY(make_design(job, space, &values));
    for (size_t k = 0; k < AMS_LENGTH(EXPECTATIONS); k++) {
        AMS_TRY(ams_job_poll(job));
        AMS_TRY(search(job, &values, EXPECTATIONS[k], powers));
    }
    return AMS_OK;
}

ams_status ams_slips_find(Job *job, const Space *space, const Samples *samples, size_t target,
                          int *powers) {
    for (size_t i = 0; i < samples->rows; i++) {
        powers[i] = 0;
    }
    Arena mark = job->scratch;
    AMS_TRY(find(job, space, samples, target, powers));
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}
