/* Whole files in and out. */
#ifndef AMS_IO_FILE_H
#define AMS_IO_FILE_H

#include "base/job.h"

/* Reads a file or a pipe into the job's scratch memory, refusing more than `most_bytes`. */
ams_status ams_file_read(Job *job, const char *path, size_t most_bytes, Text *bytes);

/* Writes under a temporary name and renames, so that `path` is never half-written. */
ams_status ams_file_write(Job *job, const char *path, const Text *bytes);

#endif
