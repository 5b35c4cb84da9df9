#include "models/tree/label_codes.h"

#include "stats/moments.h"

#include <math.h>

static const double PRIOR_ROWS = 1;

/* A running mean takes a new value at each row. Rounding it leaves few cuts to try. */
static const double CODE_STEPS = 15;

typedef struct {
    double rows, sum;
} Tally;

static double code_of(Tally tally) {
    return tally.sum / (tally.rows + PRIOR_ROWS);
}

static bool is_coded(const LabelCodes *codes, size_t j) {
    return codes->given->label_counts[j] > codes->one_hot;
}

static size_t columns_of(const LabelCodes *codes, size_t j) {
    return ams_max_size(1, codes->given->label_counts[j]);
}

static ams_status lay_out(Arena *arena, const Shape *shape, LabelCodes *codes) {
    codes->given = shape;
    codes->coded = (Shape){shape->inputs, shape->outputs, AMS_NEW(arena, shape->inputs, size_t)};
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < shape->inputs; j++) {
        codes->coded.label_counts[j] = is_coded(codes, j) ? 0 : shape->label_counts[j];
    }
    return AMS_OK;
}

ams_status ams_label_codes_fit(Job *job, const Shape *shape, const Samples *samples, size_t one_hot,
                               Arena *arena, LabelCodes *codes) {
    size_t width = ams_indicator_width(shape);
    *codes = (LabelCodes){.one_hot = one_hot, .codes = AMS_NEW(arena, width, double)};
    Tally *tallies = AMS_NEW(&job->scratch, width, Tally);
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(lay_out(arena, shape, codes));
    for (size_t j = 0, first = 0; j < shape->inputs; first += columns_of(codes, j++)) {
        for (size_t i = 0; is_coded(codes, j) && i < samples->rows; i++) {
            size_t at = first + (size_t)samples->x[i * shape->inputs + j];
            tallies[at] = (Tally){tallies[at].rows + 1, tallies[at].sum + samples->y[i]};
            codes->codes[at] = code_of(tallies[at]);
        }
    }
    return AMS_OK;
}

double *ams_label_codes_apply(Arena *arena, const LabelCodes *codes, const double *x, size_t rows) {
    size_t inputs = codes->given->inputs;
    double *coded = AMS_COPY(arena, x, rows * inputs, double);
    for (size_t j = 0, first = 0; coded && j < inputs; first += columns_of(codes, j++)) {
        for (size_t at = j; is_coded(codes, j) && at < rows * inputs; at += inputs) {
            coded[at] = codes->codes[first + (size_t)x[at]];
        }
    }
    return coded;
}

/* To the nearest step within the span of the final codes, which are all that a prediction meets. */
static double rounded(double code, const Moments *span) {
    Scale steps = {span->low, (span->high - span->low) / CODE_STEPS};
    return ams_unscaled(steps, fmin(fmax(round(ams_scaled(steps, code)), 0), CODE_STEPS));
}

ams_status ams_label_codes_in_order(Job *job, const LabelCodes *codes, const Samples *samples,
                                    const size_t *order, double *x) {
    size_t inputs = codes->given->inputs;
    Tally *tallies = AMS_NEW(&job->scratch, ams_indicator_width(codes->given), Tally);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t j = 0, first = 0; j < inputs; first += columns_of(codes, j++)) {
        Moments span = ams_moments_of(codes->codes + first, columns_of(codes, j), 1);
        for (size_t i = 0; i < samples->rows; i++) {
            double value = samples->x[order[i] * inputs + j];
            if (is_coded(codes, j)) {
                Tally *tally = &tallies[first + (size_t)value];
                value = rounded(code_of(*tally), &span);
                *tally = (Tally){tally->rows + 1, tally->sum + samples->y[order[i]]};
            }
            x[i * inputs + j] = value;
        }
    }
    return AMS_OK;
}

void ams_label_codes_archive(Archive archive, const Shape *shape, LabelCodes *codes) {
    ams_archive_size(archive, "one_hot", &codes->one_hot, UINT32_MAX);
    ams_archive_doubles(archive, "label_codes", &codes->codes, ams_indicator_width(shape));
    if (ams_archive_is_loading(archive)) {
        ams_archive_require(archive, lay_out(ams_archive_arena(archive), shape, codes) == AMS_OK,
                            "label_codes");
    }
}
