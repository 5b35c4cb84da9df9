/* The caller's bag of options, as given. base/config.h checks it against what an action takes. */
#ifndef AMS_BASE_OPTIONS_H
#define AMS_BASE_OPTIONS_H

#include "base/table.h"

/* A table if `table` is set, else text if `text` is, else a number. */
typedef struct {
    const char *name;
    double number;
    const char *text;
    ams_table *table;
} Option;

struct ams_options {
    Arena arena;
    Option *items;
    size_t count;
};

ams_options *ams_options_create(void);

/* The name as it is stored: in lower case, with '_' for '-'. */
const char *ams_option_name(Arena *arena, const char *name);

/* Stores a copy of `option`, replacing one of the same name. */
ams_status ams_options_put(ams_options *options, const Option *option);

/* NULL if it is not set, or `options` is NULL. */
const Option *ams_options_get(const ams_options *options, const char *name);

#endif
