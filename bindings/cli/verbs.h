/* Every verb. Each is defined beside the function that runs it. */
#ifndef AMS_CLI_VERBS_H
#define AMS_CLI_VERBS_H

#include "run.h"

extern const Verb *const VERBS[]; /* ends with NULL */

#endif
