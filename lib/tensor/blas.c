#include "tensor/blas.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t users;
static int host_threads;

void ams_blas_enter(void) {
    pthread_mutex_lock(&lock);
    if (users++ == 0) {
        host_threads = openblas_get_num_threads();
        if (host_threads != 1) {
            openblas_set_num_threads(1);
        }
    }
    pthread_mutex_unlock(&lock);
}

void ams_blas_leave(void) {
    pthread_mutex_lock(&lock);
    if (--users == 0 && host_threads != 1) {
        openblas_set_num_threads(host_threads);
    }
    pthread_mutex_unlock(&lock);
}
