#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TEMPORARY_NAMES = 1000, MOST_LINKS = 40 };

ams_status ams_file_fail(Job *job, const char *verb, const char *path, int error) {
    if (error == ENOMEM) {
        return AMS_ERROR_MEMORY;
    }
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
            return ams_file_fail(job, "read", path, errno);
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
        return ams_file_fail(job, "read", path, errno);
    }
    ams_status status = read_stream(job, file, path, most_bytes, bytes);
    fclose(file);
    return status;
}

/* The functions from here on that return an int give 0 or an errno value. */

static int write_all(int descriptor, const Text *bytes) {
    for (size_t done = 0; done < bytes->length;) {
        ssize_t written = write(descriptor, bytes->data + done, bytes->length - done);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

/* A pipe without a reader, or a limit on file size, raises a signal that would end the host. */
static int write_without_signals(int descriptor, const Text *bytes) {
    sigset_t fatal;
    sigset_t before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    int error = write_all(descriptor, bytes);
    if (error == EPIPE || error == EFBIG) {
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int close_after(int error, int descriptor) {
    return close(descriptor) != 0 && !error ? errno : error;
}

static const char *beside(Arena *arena, const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return ams_format(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

/* `old` describes the file being replaced, or is NULL. */
static int fill_temporary(int descriptor, const struct stat *old, const Text *bytes) {
    if (old) { /* as far as the user and the file system allow */
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
        (void)!fchown(descriptor, old->st_uid, (gid_t)-1);
        fchmod(descriptor, old->st_mode & 0777);
    }
    int error = write_without_signals(descriptor, bytes);
    return !error && fsync(descriptor) != 0 && errno != EINVAL ? errno : error;
}

static int replace_file(Arena *arena, const char *path, const struct stat *old, const Text *bytes) {
    const char *temporary = "";
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        temporary = beside(arena, path, ams_format(arena, ".ams-%ld-%d", (long)getpid(), attempt));
        if (arena->failed) {
            return ENOMEM;
        }
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
        if (descriptor < 0 && (errno != EEXIST || attempt == MOST_TEMPORARY_NAMES)) {
            return errno;
        }
    }
    int error = close_after(fill_temporary(descriptor, old, bytes), descriptor);
    if (!error && rename(temporary, path) != 0) {
        error = errno;
    }
    if (error) {
        unlink(temporary);
    }
    return error;
}

/* The open descriptor that a path such as /dev/fd/1 stands for, or -1. */
static int descriptor_named(const char *path) {
    static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < AMS_LENGTH(FOLDERS); i++) {
        double number = 0;
        size_t length = strlen(FOLDERS[i]);
        if (strncmp(path, FOLDERS[i], length) == 0 && ams_number_parse(path + length, &number) &&
            number >= 0 && number <= INT_MAX) {
            return (int)number;
        }
    }
    return -1;
}

/* Where symbolic links lead, even if nothing is there yet. */
static const char *follow_links(Arena *arena, const char *path) {
    for (int i = 0; i < MOST_LINKS && descriptor_named(path) < 0; i++) {
        char link[PATH_MAX] = "";
        if (readlink(path, link, sizeof link - 1) <= 0) {
            break;
        }
        path = *link == '/' ? ams_copy_text(arena, link) : beside(arena, path, link);
    }
    return path;
}

static int write_to(Arena *arena, const char *path, const Text *bytes) {
    if (descriptor_named(path) >= 0) { /* opening it afresh would lose its place in a file */
        return write_without_signals(descriptor_named(path), bytes);
    }
    struct stat old;
    if (stat(path, &old) != 0) {
        return errno == ENOENT ? replace_file(arena, path, NULL, bytes) : errno;
    }
    if (S_ISREG(old.st_mode)) { /* renaming alone would ignore that a file is read-only */
        return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0
                   ? replace_file(arena, path, &old, bytes)
                   : errno;
    }
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return descriptor < 0 ? errno
                          : close_after(write_without_signals(descriptor, bytes), descriptor);
}

ams_status ams_file_write(Job *job, const char *path, const Text *bytes) {
    const char *target = follow_links(&job->scratch, path);
    AMS_TRY(ams_arena_status(bytes->arena));
    AMS_TRY(ams_arena_status(&job->scratch));
    int error = write_to(&job->scratch, target, bytes);
    return error ? ams_file_fail(job, "write", path, error) : AMS_OK;
}
