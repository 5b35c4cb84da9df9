#include "verbs.h"

/* In the order of the work. */
#define EACH_VERB(X)                                                                               \
    X(DESIGN)                                                                                      \
    X(TENSILE)                                                                                     \
    X(TAGUCHI) X(STUDY) X(COMPARE) X(FIT) X(PREDICT) X(EXPLAIN) X(OPTIMIZE) X(SUGGEST) X(DESCRIBE)

#define DECLARATION(name) extern const Verb name##_VERB;
#define ADDRESS(name) &name##_VERB,

EACH_VERB(DECLARATION)

const Verb *const VERBS[] = {EACH_VERB(ADDRESS) NULL};
