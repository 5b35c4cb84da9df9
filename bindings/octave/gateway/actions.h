/* The actions of the public header, each under its own name without "ams_". */
#ifndef AMS_OCTAVE_ACTIONS_H
#define AMS_OCTAVE_ACTIONS_H

#include "values.h"

enum { MOST_INPUTS = 4, MOST_OUTPUTS = 2 };

typedef struct {
    const char *name;
    const char *inputs; /* a letter for the type of each */
    const char *outputs;
    /* Runs on the worker thread, so it may not call the host. */
    ams_status (*run)(ams_context *ctx, const Value *in, Value *out);
} Action;

/* NULL if there is none. */
const Action *action_find(const char *name);

#endif
