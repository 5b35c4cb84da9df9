/* A progress bar on standard error, when that is a terminal. */
#ifndef AMS_CLI_PROGRESS_H
#define AMS_CLI_PROGRESS_H

#include <amsurrogate.h>

void progress_start(ams_context *ctx);

/* Erases the bar, if one is showing. */
void progress_clear(void);

#endif
