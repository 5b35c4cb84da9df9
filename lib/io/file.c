#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TEMPORARY_NAMES = 1000 };

static ams_status fail_with_errno(Job *job, const char *verb, const char *path, int error) {
    return AMS_FAIL(job, AMS_ERROR_FILE, "cannot %s %s: %s", verb, path,
                    strerror_l(error, job->ctx->c_locale));
}

static ams_status read_stream(Job *job, FILE *file, const char *path, size_t most_bytes,
                              Text *bytes) {
    struct stat about;
    size_t size = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0;
    *bytes = (Text){.arena = &job->scratch};
    if (size <= most_bytes) {
        bytes->data = AMS_NEW(bytes->arena, size + 1, char);
        bytes->capacity = size + 1;
    }
    char chunk[16384];
    while (size <= most_bytes && !bytes->arena->failed && !feof(file)) {
        ams_text_append(bytes, chunk, fread(chunk, 1, sizeof chunk, file));
        if (ferror(file)) {
            return fail_with_errno(job, "read", path, errno);
        }
        size = ams_max_size(size, bytes->length);
    }
    if (size > most_bytes) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "%s is larger than the limit of %zu MiB", path,
                        most_bytes >> 20);
    }
    return ams_arena_status(bytes->arena);
}

ams_status ams_file_read(Job *job, const char *path, size_t most_bytes, Text *bytes) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return fail_with_errno(job, "read", path, errno);
    }
    ams_status status = read_stream(job, file, path, most_bytes, bytes);
    fclose(file);
    return status;
}

/* Writes everything and closes the descriptor. Returns 0 or an errno value. */
static int write_and_close(int descriptor, const Text *bytes) {
    int error = 0;
    for (size_t done = 0; done < bytes->length && !error;) {
        ssize_t written = write(descriptor, bytes->data + done, bytes->length - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    if (!error && fsync(descriptor) != 0 && errno != EINVAL) { /* a pipe cannot be synced */
        error = errno;
    }
    return close(descriptor) != 0 && !error ? errno : error;
}

/* `old` describes the file being replaced, whose permissions carry over, or is NULL. */
static int replace_file(Arena *arena, const char *path, const struct stat *old, const Text *bytes) {
    const char *temporary = "";
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        temporary = ams_format(arena, "%s.%ld-%d.tmp", path, (long)getpid(), attempt);
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          old ? old->st_mode & 0777 : 0666);
        if (descriptor < 0 && (errno != EEXIST || attempt == MOST_TEMPORARY_NAMES)) {
            return errno;
        }
    }
    int error = write_and_close(descriptor, bytes);
    if (!error && rename(temporary, path) != 0) {
        error = errno;
    }
    if (error) {
        unlink(temporary);
    }
    return error;
}

ams_status ams_file_write(Job *job, const char *path, const Text *bytes) {
    AMS_TRY(ams_arena_status(bytes->arena));
    struct stat old;
    int error = 0;
    if (stat(path, &old) != 0) {
        error = replace_file(&job->scratch, path, NULL, bytes);
    } else if (S_ISREG(old.st_mode)) {
        char *target = realpath(path, NULL); /* a symbolic link stays one */
        error = target ? replace_file(&job->scratch, target, &old, bytes) : errno;
        free(target);
    } else { /* renaming over a pipe or a device would destroy it */
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        error = descriptor < 0 ? errno : write_and_close(descriptor, bytes);
    }
    return error ? fail_with_errno(job, "write", path, error) : AMS_OK;
}
