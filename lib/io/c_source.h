/* Writes C source. Users' text gets into it only as escaped string literals. */
#ifndef AMS_IO_C_SOURCE_H
#define AMS_IO_C_SOURCE_H

#include "base/text.h"

#include <stdint.h>

/* Start from {.text = {.arena = ...}}. A failure is remembered by that arena. */
typedef struct {
    Text text;
    size_t names_made;
    const char **shared;
    size_t shared_count;
} CSource;

#define AMS_C_ADD(source, ...) ams_text_add(&(source)->text, __VA_ARGS__)

/* A name that is not yet in use, such as "stem_3". */
const char *ams_c_name(CSource *source, const char *stem);

/* Adds a constant piece of code, unless this very piece is there already. */
void ams_c_share(CSource *source, const char *code);

/* A double literal that reads back exactly. */
const char *ams_c_number(CSource *source, double value);

/* A string literal, which is also safe inside a comment. */
const char *ams_c_string(CSource *source, const char *text);

/* Each adds a static array, and returns its name. */
const char *ams_c_doubles(CSource *source, const char *stem, const double *values, size_t count);
const char *ams_c_floats(CSource *source, const char *stem, const float *values, size_t count);
const char *ams_c_indices(CSource *source, const char *stem, const size_t *values, size_t count);

#endif
