#include "data/encoding.h"

#include "stats/moments.h"

#include <math.h>

/* However far outside the data a setting lies, arithmetic on it stays finite. */
static const double FARTHEST = 1e9;

Scale ams_scale_standard(const double *values, size_t count, size_t stride) {
    Moments moments = ams_moments_of(values, count, stride);
    bool varies = moments.low < moments.high;
    return (Scale){moments.mean, varies ? sqrt(moments.squares / (double)moments.count) : 0};
}

ams_status ams_encoding_lay_out(Arena *arena, const Space *space, InputStyle style, size_t outputs,
                                Encoding *encoding) {
    Shape shape = {space->count, outputs, AMS_NEW(arena, space->count, size_t)};
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < space->count; j++) {
        shape.label_counts[j] = space->factors[j].label_count;
    }
    if (style == INPUTS_INDICATORS) {
        shape.inputs = ams_indicator_width(&shape);
        shape.label_counts = AMS_NEW(arena, shape.inputs, size_t);
    }
    encoding->style = style;
    encoding->shape = shape;
    return ams_arena_status(arena);
}

ams_status ams_encoding_fit(Arena *arena, const Space *space, InputStyle style,
                            const Samples *samples, Encoding *encoding) {
    encoding->scales = AMS_NEW(arena, space->count, Scale);
    AMS_TRY(ams_encoding_lay_out(arena, space, style, samples->targets, encoding));
    for (size_t j = 0; j < space->count; j++) {
        if (style == INPUTS_UNIT) {
            Moments span = ams_moments_of(samples->x + j, samples->rows, samples->factors);
            encoding->scales[j] = (Scale){span.low, span.high - span.low};
        } else {
            encoding->scales[j] =
                ams_scale_standard(samples->x + j, samples->rows, samples->factors);
        }
    }
    return AMS_OK;
}

double *ams_encode(Arena *arena, const Space *space, const Encoding *encoding,
                   const double *settings, size_t rows) {
    double *encoded = AMS_NEW(arena, rows * encoding->shape.inputs, double);
    double *next = encoded;
    for (size_t i = 0; encoded && i < rows; i++) {
        for (size_t j = 0; j < space->count; j++) {
            double value = *settings++;
            size_t labels = space->factors[j].label_count;
            if (labels == 0) {
                double scaled = ams_scaled(encoding->scales[j], value);
                *next++ = fabs(scaled) < FARTHEST ? scaled : copysign(FARTHEST, scaled);
            } else if (encoding->style == INPUTS_INDICATORS) {
                next[(size_t)value] = 1;
                next += labels;
            } else {
                *next++ = value;
            }
        }
    }
    return encoded;
}

size_t ams_indicator_width(const Shape *shape) {
    size_t width = 0;
    for (size_t j = 0; j < shape->inputs; j++) {
        width += ams_max_size(1, shape->label_counts[j]);
    }
    return width;
}
