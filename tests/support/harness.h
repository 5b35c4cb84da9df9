/* What every C test shares. Each test runs in a process of its own, with a fresh context, a job
 * for calling internal functions, and an empty working folder. Handles made by the helpers here
 * are freed when the test ends. */
#ifndef AMS_TESTS_HARNESS_H
#define AMS_TESTS_HARNESS_H

#include "base/job.h"

#include <check.h>
#include <math.h>

extern ams_context *ctx;
extern Job *job;

/* Each test file defines this, and adds its tests. */
void add_tests(TCase *tests);

#define OK(call) ck_assert_msg((call) == AMS_OK, "%s failed: %s", #call, ams_context_message(ctx))

/* The call must fail with this status, and its message must hold each of the phrases. */
#define FAILS(call, status, ...)                                                                   \
    check_failure(call, status, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
void check_failure(ams_status actual, ams_status expected, const char *const *phrases,
                   const char *file, int line);

#define NEAR(actual, expected, tolerance)                                                          \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);

/* Frees `handle` when the test ends, and returns it. */
#define KEEP(handle, release) keep_until_end(handle, (void (*)(void *))(release))
void *keep_until_end(void *handle, void (*release)(void *));

ams_options *options_of(const char *format, ...) AMS_PRINTF(1, 2);

void write_file(const char *path, const char *text);
ams_table *table_at(const char *path);
ams_table *table_of(const char *csv);
ams_dataset *dataset_of(const ams_table *table, const char *options);

/* A path in the project, such as "examples/pla_wood_l25.csv". */
const char *project_path(const char *relative);

/* A path under AMS_TEST_DATA. Without that folder it reports a skip, and returns NULL. */
const char *public_data_path(const char *relative);

/* Cells by column name; the table and the column must exist. */
const ams_table *table_in(const ams_result *result, const char *name);
double number_at(const ams_table *table, size_t row, const char *column);
const char *text_at(const ams_table *table, size_t row, const char *column); /* "" if empty */

/* The first row with this text in the column; there must be one. */
size_t row_where(const ams_table *table, const char *column, const char *text);

/* The message of the first warning with this code, or NULL. */
const char *warning_of(const ams_result *result, const char *code);

const char *format_of(const ams_result *result, const char *format, const char *table);

#endif
