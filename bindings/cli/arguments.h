/* From the words after the verb to a Run. */
#ifndef AMS_CLI_ARGUMENTS_H
#define AMS_CLI_ARGUMENTS_H

#include "run.h"

ams_status parse_arguments(Run *run, size_t count, char **words);

#endif
