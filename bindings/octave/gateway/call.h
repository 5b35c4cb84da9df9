/* The one action in progress. It runs on a worker thread while the host polls from its own
 * language, because a host can act on Ctrl-C only between statements. */
#ifndef AMS_OCTAVE_CALL_H
#define AMS_OCTAVE_CALL_H

#include "actions.h"

typedef struct {
    bool finished;
    char stage[64];
    double done; /* 0 to 1 */
} Progress;

/* Ends any earlier call. `inputs` holds one array for each input of the action. */
bool call_start(const Action *action, size_t threads, const mxArray *const *inputs);

/* Returns when the action finishes, or after a twentieth of a second. */
bool call_wait(Progress *progress);

/* Waits for the action, and gives its outputs as a cell array. */
bool call_finish(mxArray **outputs);

/* Cancels the action if it is still running, and frees all that it holds. */
void call_end(void);

bool call_is_open(void);
bool call_uses(const void *object);

#endif
