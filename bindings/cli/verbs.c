#include "verbs.h"

extern const Verb DESCRIBE_VERB;

/* In the order of the work. */
const Verb *const VERBS[] = {
    &DESCRIBE_VERB,
    NULL,
};
