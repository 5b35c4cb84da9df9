/* Numbers to and from text, and small numeric helpers. */
#ifndef AMS_BASE_NUMBER_H
#define AMS_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

#define AMS_LENGTH(array) (sizeof(array) / sizeof(array)[0])

/* Returned by value, so that `ams_number_exact(x).text` can be passed straight to a call. */
typedef struct {
    char text[32];
} NumberText;

/* The shortest text that reads back as the same double. */
NumberText ams_number_exact(double value);

/* Four significant digits, or all those before the point. */
NumberText ams_number_brief(double value);

/* Whether a value is short as it stands, like a setting of 0.125. */
bool ams_number_is_short(double value);

/* For people: exact if that is short, else brief. */
NumberText ams_number_readable(double value);

/* Whether all of `text` is one finite decimal number. "nan", "inf" and "0x1" are not. */
bool ams_number_parse(const char *text, double *value);

/* Rounds to `digits` significant decimal digits, so that 0.1 + 2 * 0.1 becomes 0.3. */
double ams_number_round(double value, int digits);

void ams_sort_numbers(double *values, size_t count);

/* Sorts, drops repeats, and returns how many values are left. */
size_t ams_distinct_numbers(double *values, size_t count);

/* The first place in a sorted array whose value is not below `value`. */
size_t ams_lower_bound(const double *sorted, size_t count, double value);

/* An item to be sorted by its key; equal keys stay in order of index. */
typedef struct {
    double key;
    size_t index;
} Ranked;

void ams_sort_ranked(Ranked *items, size_t count);

static inline size_t ams_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t ams_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline double ams_square(double value) {
    return value * value;
}

#endif
