/* From settings and measurements to the numbers that a learner sees. */
#ifndef AMS_DATA_ENCODING_H
#define AMS_DATA_ENCODING_H

#include "data/samples.h"
#include "data/space.h"

typedef enum {
    INPUTS_UNIT,         /* numbers from 0 to 1; a category is its label's index */
    INPUTS_STANDARDISED, /* numbers with mean 0 and deviation 1; a category is its label's index */
    INPUTS_INDICATORS    /* standardised numbers; a category is a 0 or 1 for each label */
} InputStyle;

/* value = center + spread * scaled. A constant has a spread of 0, and is scaled to 0. */
typedef struct {
    double center, spread;
} Scale;

static inline double ams_scaled(Scale scale, double value) {
    return scale.spread > 0 ? (value - scale.center) / scale.spread : 0 * value;
}

static inline double ams_unscaled(Scale scale, double scaled) {
    return scale.center + scale.spread * scaled;
}

/* The mean and standard deviation of values[0], values[stride], ..., ignoring NaN. */
Scale ams_scale_standard(const double *values, size_t count, size_t stride);

typedef struct {
    size_t inputs, outputs;
    size_t *label_counts; /* for each input; 0 for a number */
} Shape;

typedef struct {
    InputStyle style;
    Scale *scales; /* of each factor; unused for categories */
    Shape shape;
} Encoding;

/* Sets the style and the shape, which depend on the space alone. */
ams_status ams_encoding_lay_out(Arena *arena, const Space *space, InputStyle style, size_t outputs,
                                Encoding *encoding);

/* The same, and learns the scales from these samples. */
ams_status ams_encoding_fit(Arena *arena, const Space *space, InputStyle style,
                            const Samples *samples, Encoding *encoding);

/* rows x shape.inputs numbers; NULL if the arena fails. */
double *ams_encode(Arena *arena, const Space *space, const Encoding *encoding,
                   const double *settings, size_t rows);

/* The number of columns when each category is spread over a column for each label. */
size_t ams_indicator_width(const Shape *shape);

#endif
