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

ams_status ams_shape_of(Arena *arena, const Space *space, size_t outputs, Shape *shape) {
    *shape = (Shape){space->count, outputs, AMS_NEW(arena, space->count, size_t)};
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < space->count; j++) {
        shape->label_counts[j] = space->factors[j].label_count;
    }
    return AMS_OK;
}

ams_status ams_encoding_fit(Arena *arena, const Space *space, InputStyle style,
                            const Samples *samples, Encoding *encoding) {
    encoding->scales = AMS_NEW(arena, space->count, Scale);
    AMS_TRY(ams_shape_of(arena, space, samples->targets, &encoding->shape));
    for (size_t j = 0; j < space->count; j++) {
        if (style == INPUTS_AS_GIVEN) {
            encoding->scales[j] = (Scale){0, 1};
        } else if (style == INPUTS_UNIT) {
            Moments span = ams_moments_of(samples->x + j, samples->rows, samples->factors);
            encoding->scales[j] = (Scale){span.low, span.high - span.low};
        } else {
            encoding->scales[j] =
                ams_scale_standard(samples->x + j, samples->rows, samples->factors);
        }
    }
    return AMS_OK;
}

double *ams_encode(Arena *arena, const Encoding *encoding, const double *settings, size_t rows) {
    const Shape *shape = &encoding->shape;
    double *encoded = AMS_COPY(arena, settings, rows * shape->inputs, double);
    for (size_t j = 0; encoded && j < shape->inputs; j++) {
        for (size_t i = 0; shape->label_counts[j] == 0 && i < rows; i++) {
            double scaled = ams_scaled(encoding->scales[j], encoded[i * shape->inputs + j]);
            encoded[i * shape->inputs + j] =
                fabs(scaled) < FARTHEST ? scaled : copysign(FARTHEST, scaled);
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

double *ams_indicators(Arena *arena, const Shape *shape, const double *x, size_t rows,
                       size_t width) {
    double *columns = AMS_NEW(arena, rows * width, double);
    for (size_t i = 0; columns && i < rows; i++) {
        double *next = columns + i * width;
        for (size_t j = 0; j < shape->inputs; j++, x++) {
            if (shape->label_counts[j] == 0) {
                *next++ = *x;
            } else {
                next[(size_t)*x] = 1;
                next += shape->label_counts[j];
            }
        }
    }
    return columns;
}
