/* amsurrogate_mex(COMMAND, ...): the one way from Octave or MATLAB into the library. It serves the
 * package +amsurrogate, and is not meant for users. */
#include "call.h"
#include "contents.h"
#include "failure.h"
#include "handles.h"
#include "text.h"

#include <string.h>

typedef struct {
    const mxArray *const *arguments;
    size_t count;
    mxArray *answer;
} Request;

typedef struct {
    char text[64];
} Name;

static Name read_name(const mxArray *array) {
    Name name = {""};
    bool fits = mxIsChar(array) && mxGetString(array, name.text, sizeof name.text) == 0;
    return fits ? name : (Name){""};
}

/* ('start', ACTION, THREADS, INPUT...) */
static bool start(Request *request) {
    enum { MOST_THREADS = 4096 };
    Name name = read_name(request->arguments[0]);
    const Action *action = action_find(name.text);
    if (!action || request->count != 2 + strlen(action->inputs)) {
        return fail("argument", "no action '%s' takes %zu inputs", name.text, request->count - 2);
    }
    Value threads = {0};
    if (!input_from_host(VALUE_NUMBER, request->arguments[1], &threads) ||
        !(threads.number >= 0 && threads.number <= MOST_THREADS) ||
        threads.number != (int)threads.number) {
        return fail("option", "option 'threads' must be an integer from 0 to %d", MOST_THREADS);
    }
    return call_start(action, (size_t)threads.number, request->arguments + 2);
}

/* Answers {FINISHED, STAGE, DONE}. */
static bool wait_briefly(Request *request) {
    Progress progress;
    if (!call_wait(&progress)) {
        return false;
    }
    request->answer = mxCreateCellMatrix(1, 3);
    mxSetCell(request->answer, 0, mxCreateLogicalScalar(progress.finished));
    mxSetCell(request->answer, 1, text_to_host(progress.stage));
    mxSetCell(request->answer, 2, mxCreateDoubleScalar(progress.done));
    return true;
}

static bool finish(Request *request) {
    return call_finish(&request->answer);
}

static bool stop(Request *request) {
    (void)request;
    call_end();
    return true;
}

/* A timer or a debugger may ask for an object while an action is working on it. */
static const mxArray *reclaim(const Request *request) {
    if (call_uses(handle_find(request->arguments[0]))) {
        call_end();
    }
    return request->arguments[0];
}

static bool release(Request *request) {
    handle_free(reclaim(request));
    return true;
}

#define CONTENTS_COMMAND(name, type)                                                               \
    static bool name(Request *request) {                                                           \
        void *object = NULL;                                                                       \
        bool found = handle_get(reclaim(request), type, &object);                                  \
        request->answer = found ? name##_contents(object) : NULL;                                  \
        return found;                                                                              \
    }

CONTENTS_COMMAND(table, HANDLE_TABLE)
CONTENTS_COMMAND(result, HANDLE_RESULT)
CONTENTS_COMMAND(model, HANDLE_MODEL)

static bool count_handles(Request *request) {
    request->answer = mxCreateDoubleScalar((double)handle_count());
    return true;
}

static bool version(Request *request) {
    request->answer = text_to_host(ams_version());
    return true;
}

static const struct {
    const char *name;
    size_t fewest_arguments;
    bool (*run)(Request *request);
} COMMANDS[] = {
    {"start", 2, start},     {"wait", 0, wait_briefly}, {"finish", 0, finish},
    {"stop", 0, stop},       {"free", 1, release},      {"table", 1, table},
    {"result", 1, result},   {"model", 1, model},       {"handles", 0, count_handles},
    {"version", 0, version},
};

static bool dispatch(Name name, Request *request) {
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        if (strcmp(COMMANDS[i].name, name.text) == 0 &&
            request->count >= COMMANDS[i].fewest_arguments) {
            return COMMANDS[i].run(request);
        }
    }
    return fail("argument", "this function serves the package; see help amsurrogate.study");
}

static void shut_down(void) {
    call_end();
    handles_free_all();
}

/* `clear` must not unload the code while an object or a worker needs it. */
static void update_lock(void) {
    bool needed = handle_count() > 0 || call_is_open();
    if (needed && !mexIsLocked()) {
        mexLock();
    } else if (!needed && mexIsLocked()) {
        mexUnlock();
    }
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    (void)nlhs; /* there is always room for one answer */
    mexAtExit(shut_down);
    Request request = {0};
    Name name = {""};
    if (nrhs > 0) {
        name = read_name(prhs[0]);
        request = (Request){prhs + 1, (size_t)nrhs - 1, NULL};
    }
    bool ok = dispatch(name, &request);
    update_lock();
    if (!ok) {
        raise_failure();
    } else if (request.answer) {
        plhs[0] = request.answer;
    }
}
