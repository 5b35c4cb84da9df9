/* --help, with options and kinds as the library describes them. */
#ifndef AMS_CLI_HELP_H
#define AMS_CLI_HELP_H

#include "run.h"

#include <stdio.h>

void print_overview(FILE *stream);
ams_status print_verb_help(Run *run);

#endif
