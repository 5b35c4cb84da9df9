#include "run.h"

static ams_status taguchi(Run *run) {
    TRY(run_read_dataset(run));
    return ams_taguchi(run->ctx, run->dataset, run_options(run, "taguchi"), &run->result);
}

const Verb TAGUCHI_VERB = {
    .name = "taguchi",
    .summary = "Rank the factors by S/N ratio, find the best levels, and test them by ANOVA",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"taguchi", "dataset", "read"},
    .example = "amsurrogate taguchi examples/pla_wood_l25.csv --factors layer_height_mm:speed_mm_s "
               "--targets uts_mpa",
    .run = taguchi,
};
