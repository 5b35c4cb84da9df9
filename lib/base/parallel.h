/* Runs numbered tasks on threads that are started and joined within the call. */
#ifndef AMS_BASE_PARALLEL_H
#define AMS_BASE_PARALLEL_H

#include "base/job.h"

/* A task has a job of its own, whose scratch memory is freed when it returns. It must write only
 * to what belongs to its index, and draw random numbers from a stream fixed by that index. */
typedef ams_status (*TaskFunction)(Job *job, size_t index, void *shared);

/* Runs tasks 0 .. count - 1, reporting progress. The error returned is that of the first task to
 * fail in order of index, whatever the thread count. Tasks within a task run in turn, unless it
 * is the only one of its batch. */
ams_status ams_parallel(Job *job, size_t count, TaskFunction task, void *shared);

#endif
