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

/* Refuses to put a run sheet in place of a file with values that it lacks, such as results. */
ams_status output_check_results_kept(Run *run, const ams_table *table, const char *path);

/* Each fills a folder, which it makes if need be, and clears away the files of the same kind that
 * an earlier run wrote there. Nothing is written if any path would be refused, as is that of a file
 * which no run wrote. */
ams_status output_tables(Run *run, const char *folder);
ams_status output_charts(Run *run, const char *folder);

ams_status output_page(Run *run, const char *path);

/* output_path() for a file that is written along with the tables. It may replace only a file in a
 * folder that has had them before. */
ams_status output_path_beside_tables(Run *run, const char *folder, const char *name, Path *path);

#endif
