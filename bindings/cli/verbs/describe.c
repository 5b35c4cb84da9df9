#include "run.h"

static ams_status describe(Run *run) {
    return ams_describe(run->ctx, run->files[0], &run->result);
}

const Verb DESCRIBE_VERB = {
    .name = "describe",
    .summary = "List the kinds and their options",
    .files = "[KIND or ACTION]",
    .most_files = 1,
    .actions = {"read"},
    .reads_no_table = true,
    .example = "amsurrogate describe forest",
    .run = describe,
};
