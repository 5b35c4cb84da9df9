#include "verbs.h"

extern const Verb STUDY_VERB, FIT_VERB, COMPARE_VERB, PREDICT_VERB, EXPLAIN_VERB, OPTIMIZE_VERB,
    DESCRIBE_VERB;

/* In the order of the work. */
const Verb *const VERBS[] = {
    &STUDY_VERB,   &COMPARE_VERB,  &FIT_VERB,      &PREDICT_VERB,
    &EXPLAIN_VERB, &OPTIMIZE_VERB, &DESCRIBE_VERB, NULL,
};
