/* Whole files in and out. */
#ifndef AMS_IO_FILE_H
#define AMS_IO_FILE_H

#include "base/job.h"

/* Reads a file or a pipe into the job's scratch memory, refusing more than `most_bytes`. */
ams_status ams_file_read(Job *job, const char *path, size_t most_bytes, Text *bytes);

/* Writes under a temporary name and renames, so that a file is never half-written. A symbolic link
 * stays one, and permissions carry over. A pipe, a device or /dev/stdout is written in place. */
ams_status ams_file_write(Job *job, const char *path, const Text *bytes);

/* The failure "cannot `verb` `path`", for an errno value. */
ams_status ams_file_fail(Job *job, const char *verb, const char *path, int error);

#endif
