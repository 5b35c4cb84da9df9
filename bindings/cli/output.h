/* Files that the command writes besides its main output. */
#ifndef AMS_CLI_OUTPUT_H
#define AMS_CLI_OUTPUT_H

#include "run.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} Path;

/* Joins the parts, and refuses a path that is one of the inputs. */
ams_status output_path(Run *run, const char *folder, const char *name, const char *ending,
                       Path *path);

/* Each fills a folder, which it makes if need be, and clears away the files of the same kind that
 * an earlier run wrote there. Nothing is written if any path would be refused. */
ams_status output_tables(Run *run, const char *folder);
ams_status output_charts(Run *run, const char *folder);

ams_status output_page(Run *run, const char *path);

#endif
