/* The values that a search may give to a kind's options, as points in the unit cube. */
#ifndef AMS_MODELS_TUNING_RANGES_H
#define AMS_MODELS_TUNING_RANGES_H

#include "base/config.h"

typedef struct {
    double low, high, step; /* a step of 0 is continuous */
    bool logarithmic;
} Span;

/* Listed values; or a span; or a list of `lengths` numbers from a span, such as hidden layers. */
typedef struct {
    const OptionSpec *spec;
    const char **values;
    size_t value_count;
    Span span, lengths;
    size_t first_dimension, dimensions;
} Range;

typedef struct {
    Range *items;
    size_t count;
    size_t dimensions;
    size_t *choices;     /* for each dimension, as History has them */
    size_t *grid_points; /* for each dimension: every listed value, or a span's ends and middle */
} Ranges;

/* The ranges that the kind declares for the options that the user left alone, and those in the
 * option `ranges`. They live in the job's scratch memory. */
ams_status ams_ranges_read(Job *job, const Kind *kind, const Config *config, Ranges *ranges);

/* The range's value at a point, as an option's text. */
const char *ams_range_value(Arena *arena, const Range *range, const double *point);

/* Refuses a name in the option `ranges` that none of the kinds takes. */
ams_status ams_ranges_check_names(Job *job, const char *text, const Kind *const *kinds,
                                  size_t count);

#endif
