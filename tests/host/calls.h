/* One way to call every public function that returns a status, so that a test can put them all
 * through the same ordeal. */
#ifndef AMS_TESTS_CALLS_H
#define AMS_TESTS_CALLS_H

#include "base/config.h"
#include "support/harness.h"

enum { MOST_TARGETS = 4, MOST_FACTORS = 8 };

typedef struct {
    ams_context *context;
    ams_options *options;
    ams_options *routed[2];
    ams_table *table;
    ams_design *design;
    ams_dataset *dataset;
    ams_model *model;
    ams_explainer *explainer;
    ams_result *result;
    char *text;
} Handles;

typedef struct {
    ams_status status;
    char message[AMS_MESSAGE_SIZE];
    Handles made;
    double y[MOST_TARGETS]; /* from ams_model_eval() */
    bool lacked_context;    /* so that there can be no message */
    size_t pointers;        /* how many the function requires */
} Outcome;

/* The input that a function cannot do without. */
typedef enum { NEEDS_NOTHING, NEEDS_TABLE, NEEDS_DATASET, NEEDS_MODEL, NEEDS_OTHER } Need;

typedef struct Request Request;

typedef struct {
    const char *name;
    void (*run)(const Request *request, Outcome *outcome);
    Need need;
    const Action *action; /* that declares its options, or NULL */
} Function;

struct Request {
    const Function *function;
    ams_context *ctx;
    const char *word; /* the kind, path, format or topic */
    const ams_options *options;
    Handles in;
    size_t withheld;   /* which required pointer is passed as NULL, from 1; 0 for none */
    const char *label; /* for a test's messages */
};

/* Ends with {0}, which is also what an unknown name finds. */
extern const Function FUNCTIONS[];
const Function *function_named(const char *name);

/* Makes the call, and nothing else that allocates or polls. */
Outcome attempt(const Request *request);

/* A failure must leave a message and only NULL outputs; a success, no message. */
void check_contract(const Request *request, const Outcome *outcome);

/* All that a caller can learn from an outcome, as text. */
const char *transcript_of(Arena *arena, const Request *request, const Outcome *outcome);

void release(Handles *handles);

#endif
