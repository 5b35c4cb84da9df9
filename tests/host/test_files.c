/* Writing files where it goes wrong, and to things that are not plain files. The linker lets this
 * program fail, or die at, each system call of a write. */
#include "support/study.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITERS = 3, PIECE = 200, NOBODY = 65534 };

static bool is_armed;
static int calls_left; /* before one goes wrong */
static bool is_fatal;

static bool goes_wrong(void) {
    if (!is_armed || calls_left-- != 0) {
        return false;
    }
    if (is_fatal) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
__typeof__(write) __real_write, __wrap_write;
__typeof__(fsync) __real_fsync, __wrap_fsync;
__typeof__(close) __real_close, __wrap_close;
__typeof__(rename) __real_rename, __wrap_rename;

/* A write may be short. */
ssize_t __wrap_write(int descriptor, const void *bytes, size_t count) {
    count = is_armed && count > PIECE ? count / 2 : count;
    return goes_wrong() ? -1 : __real_write(descriptor, bytes, count);
}

int __wrap_fsync(int descriptor) {
    return goes_wrong() ? -1 : __real_fsync(descriptor);
}

int __wrap_close(int descriptor) {
    int outcome = __real_close(descriptor);
    return goes_wrong() ? -1 : outcome;
}

int __wrap_rename(const char *from, const char *to) {
    return goes_wrong() ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static ams_status write_with(int writer, const char *path) {
    const ams_table *table = simulated_table(12, 1, 1);
    const ams_model *model = model_of("linear", dataset_of(table, STUDY_COLUMNS), "");
    const char *text = json_of(model);
    is_armed = true;
    ams_status status = writer == 0   ? ams_table_write(ctx, table, path)
                        : writer == 1 ? ams_model_save(ctx, model, path)
                                      : ams_text_write(ctx, text, path);
    is_armed = false;
    return status;
}

static const char *contents_of(const char *path) {
    enum { ROOM = 1 << 16 };
    char *text = AMS_NEW(&job->scratch, ROOM + 1, char);
    FILE *file = fopen(path, "rb");
    ck_assert(file && fread(text, 1, ROOM, file) < ROOM && fclose(file) == 0);
    return text;
}

static size_t file_count(void) {
    DIR *folder = opendir(".");
    size_t count = 0;
    while (folder && readdir(folder)) {
        count++;
    }
    ck_assert(folder && closedir(folder) == 0);
    return count - 2;
}

static mode_t mode_of(const char *path) {
    struct stat about;
    ck_assert_int_eq(lstat(path, &about), 0);
    return about.st_mode;
}

START_TEST(a_failure_at_any_step_leaves_the_old_file_and_no_other) {
    write_file("out", "old");
    int step = 0;
    for (ams_status status; calls_left = step, (status = write_with(_i, "out")) != AMS_OK; step++) {
        FAILS(status, AMS_ERROR_FILE, "cannot write out", "No space left");
        ck_assert_str_eq(contents_of("out"), "old");
        ck_assert_uint_eq(file_count(), 1);
    }
    ck_assert(step >= 5 && calls_left == 0 && file_count() == 1);
    ck_assert_uint_gt(strlen(contents_of("out")), PIECE);
}
END_TEST

START_TEST(a_kill_at_any_step_leaves_the_old_file) {
    write_file("out", "old");
    is_fatal = true;
    for (int step = 0;; step++) {
        calls_left = step;
        pid_t child = fork();
        if (child == 0) {
            _exit(write_with(_i, "out"));
        }
        int status = 0;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        if (!WIFSIGNALED(status)) {
            ck_assert(status == 0 && step >= 5);
            return;
        }
        ck_assert_str_eq(contents_of("out"), "old");
    }
}
END_TEST

START_TEST(a_limit_on_file_size_is_an_error_and_no_signal) {
    char text[1000] = "";
    memset(text, 'x', sizeof text - 1);
    write_file("out", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    int refused = setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
    ams_status status = ams_text_write(ctx, text, "out");
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert(!refused);
    FAILS(status, AMS_ERROR_FILE, "too large");
    ck_assert(strcmp(contents_of("out"), "old") == 0 && file_count() == 1);
}
END_TEST

static const char *path_of(int descriptor) {
    return ams_format(&job->scratch, "/dev/fd/%d", descriptor);
}

START_TEST(a_pipe_without_a_reader_is_an_error_and_no_signal) {
    int ends[2];
    signal(SIGPIPE, SIG_DFL);
    ck_assert(pipe(ends) == 0 && close(ends[0]) == 0);
    FAILS(ams_text_write(ctx, "text", path_of(ends[1])), AMS_ERROR_FILE, "Broken pipe");
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGPIPE));
}
END_TEST

START_TEST(a_named_pipe_is_written_and_stays) {
    char text[8] = "";
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    OK(ams_text_write(ctx, "text", "pipe"));
    ck_assert(read(reader, text, sizeof text) == 4 && S_ISFIFO(mode_of("pipe")));
}
END_TEST

/* As /dev/stdout is, when the shell has sent it to a file. */
START_TEST(a_link_to_an_open_descriptor_continues_its_file) {
    int descriptor = open("log", O_WRONLY | O_CREAT, 0600);
    ck_assert(write(descriptor, "one ", 4) == 4 && symlink(path_of(descriptor), "stdout") == 0);
    OK(ams_text_write(ctx, "two ", "stdout"));
    ck_assert_int_eq(write(descriptor, "three", 5), 5);
    ck_assert_str_eq(contents_of("log"), "one two three");
}
END_TEST

START_TEST(a_link_stays_one_even_before_its_file_exists) {
    ck_assert(mkdir("a", 0700) == 0 && symlink("a/inner", "outer") == 0 &&
              symlink("file", "a/inner") == 0 && symlink("loop", "loop") == 0);
    OK(ams_text_write(ctx, "first", "outer"));
    OK(ams_text_write(ctx, "second", "outer"));
    ck_assert(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("a/inner")));
    ck_assert_str_eq(contents_of("a/file"), "second");
    FAILS(ams_text_write(ctx, "text", "loop"), AMS_ERROR_FILE, "symbolic links");
    FAILS(ams_text_write(ctx, "text", "a"), AMS_ERROR_FILE, "Is a directory");
}
END_TEST

START_TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode) {
    umask(027);
    OK(ams_text_write(ctx, "text", "out"));
    ck_assert_uint_eq(mode_of("out") & 0777, 0640);
    ck_assert_int_eq(chmod("out", 0664), 0);
    OK(ams_text_write(ctx, "text", "out"));
    ck_assert_uint_eq(mode_of("out") & 0777, 0664);
}
END_TEST

START_TEST(a_read_only_file_is_not_replaced) {
    write_file("out", "old");
    ck_assert(chmod("out", 0444) == 0 && chmod(".", 0777) == 0);
    bool is_root = geteuid() == 0; /* who may write anything */
    ck_assert(!is_root || seteuid(NOBODY) == 0);
    ams_status beside = ams_text_write(ctx, "new", "other");
    ams_status status = ams_text_write(ctx, "new", "out");
    ck_assert(beside == AMS_OK && (!is_root || seteuid(0) == 0));
    FAILS(status, AMS_ERROR_FILE, "Permission denied");
    ck_assert_str_eq(contents_of("out"), "old");
}
END_TEST

START_TEST(the_longest_name_can_be_written) {
    char name[NAME_MAX + 1] = "";
    memset(name, 'x', NAME_MAX);
    OK(ams_text_write(ctx, "text", name));
    ck_assert_str_eq(contents_of(name), "text");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_failure_at_any_step_leaves_the_old_file_and_no_other, 0, WRITERS);
    tcase_add_loop_test(tests, a_kill_at_any_step_leaves_the_old_file, 0, WRITERS);
    tcase_add_test(tests, a_limit_on_file_size_is_an_error_and_no_signal);
    tcase_add_test(tests, a_pipe_without_a_reader_is_an_error_and_no_signal);
    tcase_add_test(tests, a_named_pipe_is_written_and_stays);
    tcase_add_test(tests, a_link_to_an_open_descriptor_continues_its_file);
    tcase_add_test(tests, a_link_stays_one_even_before_its_file_exists);
    tcase_add_test(tests, a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode);
    tcase_add_test(tests, a_read_only_file_is_not_replaced);
    tcase_add_test(tests, the_longest_name_can_be_written);
}
