/* The command line offered to a user who left out --factors or --targets. */
#ifndef AMS_CLI_PASTE_LINE_H
#define AMS_CLI_PASTE_LINE_H

#include "run.h"

/* The caller frees it; NULL if memory runs out. */
char *paste_line(const Run *run);

#endif
