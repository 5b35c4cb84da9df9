#include "failure.h"

#include <mex.h>
#include <stdarg.h>
#include <stdio.h>

static char identifier[64];
static char explanation[4096];

bool fail(const char *topic, const char *format, ...) {
    snprintf(identifier, sizeof identifier, "amsurrogate:%s", topic);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(explanation, sizeof explanation, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_with_status(ams_status status, const char *message) {
    static const char *const TOPICS[] = {
        [AMS_ERROR_ARGUMENT] = "argument",  [AMS_ERROR_OPTION] = "option",
        [AMS_ERROR_DATA] = "data",          [AMS_ERROR_FILE] = "file",
        [AMS_ERROR_NUMERIC] = "numeric",    [AMS_ERROR_MEMORY] = "memory",
        [AMS_ERROR_CANCELLED] = "cancelled"};
    const char *topic = status < sizeof TOPICS / sizeof *TOPICS ? TOPICS[status] : "failure";
    return *message ? fail(topic, "%s", message) : fail(topic, "%s error", topic);
}

bool fail_for_memory(void) {
    return fail_with_status(AMS_ERROR_MEMORY, "out of memory");
}

void raise_failure(void) {
    mexErrMsgIdAndTxt(identifier, "%s", explanation);
}
