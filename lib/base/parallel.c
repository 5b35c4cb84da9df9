#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

typedef struct {
    Job *parent;
    TaskFunction task;
    void *shared;
    size_t count;
    atomic_size_t next;
    atomic_size_t done;
    atomic_bool stop;
} Batch;

typedef struct {
    Batch *batch;
    pthread_t thread;
    bool is_caller;
    ams_status status;
    size_t last_task;
    char message[AMS_MESSAGE_SIZE];
} Worker;

static size_t processor_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static ams_status run_task(Worker *worker, size_t index) {
    Batch *batch = worker->batch;
    Job job = {.ctx = batch->parent->ctx,
               .message = worker->message,
               .threads = batch->count == 1 ? batch->parent->threads : 1,
               .reports = worker->is_caller && batch->parent->reports,
               .parent = batch->parent,
               .tasks = batch->count,
               .done = &batch->done};
    ams_status status = ams_job_progress(&job, 0);
    if (status == AMS_OK) {
        status = batch->task(&job, index, batch->shared);
    }
    ams_arena_free(&job.scratch);
    atomic_fetch_add(&batch->done, 1);
    return job.scratch.failed ? AMS_ERROR_MEMORY : status;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Batch *batch = worker->batch;
    locale_t previous = uselocale(batch->parent->ctx->c_locale);
    while (!atomic_load(&batch->stop)) {
        worker->last_task = atomic_fetch_add(&batch->next, 1);
        if (worker->last_task >= batch->count) {
            break;
        }
        worker->status = run_task(worker, worker->last_task);
        if (worker->status != AMS_OK) {
            atomic_store(&batch->stop, true);
        }
    }
    uselocale(previous);
    return NULL;
}

static ams_status first_failure(Job *job, const Worker *workers, size_t count) {
    const Worker *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (workers[i].status != AMS_OK && (!first || workers[i].last_task < first->last_task)) {
            first = &workers[i];
        }
    }
    return first ? AMS_FAIL(job, first->status, "%s", first->message) : ams_job_progress(job, 1);
}

ams_status ams_parallel(Job *job, size_t count, TaskFunction task, void *shared) {
    size_t wanted = job->threads ? job->threads : processor_count();
    size_t threads = ams_max_size(1, ams_min_size(ams_min_size(wanted, MOST_THREADS), count));
    Arena memory = {0};
    Worker *workers = AMS_NEW(&memory, threads, Worker);
    AMS_TRY(ams_arena_status(&memory));
    Batch batch = {.parent = job, .task = task, .shared = shared, .count = count};

    /* If the system refuses a thread, those already running do its share. */
    size_t started = 1;
    for (; started < threads; started++) {
        workers[started].batch = &batch;
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0) {
            break;
        }
    }
    workers[0].batch = &batch;
    workers[0].is_caller = true;
    work(&workers[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    ams_status status = first_failure(job, workers, started);
    ams_arena_free(&memory);
    return status;
}
