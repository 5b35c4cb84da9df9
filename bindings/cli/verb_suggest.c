#include "run.h"

static ams_status suggest(Run *run) {
    TRY(run_read_dataset(run));
    return ams_suggest(run->ctx, run->dataset, run_options(run, "suggest"), &run->result);
}

const Verb SUGGEST_VERB = {
    .name = "suggest",
    .summary = "Choose the next runs to print, to meet your goals or to learn the space",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"suggest", "dataset", "read"},
    .example = "amsurrogate suggest data.csv --space space.csv --targets uts --goals \"max uts\"",
    .run = suggest,
};
