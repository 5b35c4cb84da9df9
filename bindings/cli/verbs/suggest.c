#include "run.h"

#include <string.h>

static bool is_model_file(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcmp(ending, ".json") == 0 || strcmp(ending, ".JSON") == 0);
}

/* A flag that only says how to take a table would be lost on a model. */
static ams_status refuse_dataset_flags(Run *run) {
    ams_options *shared = NULL;
    ams_status status =
        ams_options_route(run->ctx, run_options(run, "dataset"), run->verb->actions, 1, &shared);
    ams_options_free(shared);
    return status != AMS_ERROR_OPTION
               ? status
               : run_fail(run, status,
                          "%s is a fitted model, and knows its data; leave out option 'factors', "
                          "option 'targets' and the like, or give the table",
                          run->files[0]);
}

static ams_status suggest(Run *run) {
    if (is_model_file(run->files[0])) {
        TRY(refuse_dataset_flags(run));
        TRY(ams_model_load(run->ctx, run->files[0], &run->model));
        return ams_model_suggest(run->ctx, run->model, run_options(run, "suggest"), &run->result);
    }
    TRY(run_read_dataset(run));
    return ams_suggest(run->ctx, run->dataset, run_options(run, "suggest"), &run->result);
}

const Verb SUGGEST_VERB = {
    .name = "suggest",
    .summary = "Choose the next runs to print, to meet your goals or to learn the space",
    .files = "DATA|MODEL.json",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"suggest", "dataset", "read"},
    .example = "amsurrogate suggest data.csv --space space.csv --targets uts --goals \"max uts\"",
    .run = suggest,
};
