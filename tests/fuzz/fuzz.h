/* What the fuzz targets share. A target defines fuzz_one(), and uses only the public header.
 * Every call goes through a check here, which aborts if a promise of that header is broken. */
#ifndef AMS_TESTS_FUZZ_H
#define AMS_TESTS_FUZZ_H

#include <amsurrogate.h>

#include <stdbool.h>
#include <stdint.h>

/* Bytes of the input. The byte after them is 0, so they serve as text too. */
typedef struct {
    char *data;
    size_t size;
} Bytes;

void fuzz_one(ams_context *ctx, Bytes input);

/* The entry point for libFuzzer, and for replay.c. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* Whether a call succeeded. Either it made its output, or it left NULL and a message.
 * The messages are printed if AMS_FUZZ_VERBOSE is set. */
#define MADE(ctx, call, output) fuzz_made(ctx, call, &(output))
bool fuzz_made(ams_context *ctx, ams_status status, const void *output);

bool fuzz_is_utf8(const char *text);

/* Cuts off and returns the input up to the first `separator`, or all of it. */
Bytes fuzz_take(Bytes *input, char separator);

/* A path from which these bytes can be read, until the next call. */
const char *fuzz_file(Bytes bytes);

/* Each returns NULL where the library refuses. */
ams_options *fuzz_options(ams_context *ctx, const char *text);
ams_table *fuzz_table(ams_context *ctx, Bytes bytes, const ams_options *options);

/* Checks a call that makes a result, and that the result can be written. Frees it. */
bool fuzz_result(ams_context *ctx, ams_status status, ams_result **result);

/* A small simulated study that lasts for the whole run, and a linear model of it. */
typedef struct {
    ams_table *table, *space;
    ams_dataset *dataset;
    ams_model *model;
} Study;

const Study *fuzz_study(ams_context *ctx);

#endif
