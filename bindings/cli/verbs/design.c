#include "run.h"

static ams_status design(Run *run) {
    ams_design *planned = NULL;
    TRY(run_read_table(run, run->files[0]));
    TRY(ams_design_new(run->ctx, run->kind, run->data, run_options(run, "design"), &planned));
    ams_status status = ams_design_summary(run->ctx, planned, &run->result);
    ams_design_free(planned);
    return status;
}

const Verb DESIGN_VERB = {
    .name = "design",
    .summary = "Plan the specimens to print, and judge the plan",
    .files = "SPACE",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"design", "read"},
    .kind_help = "The kind of design, from the list below [lhs]",
    .costly_table = "embedding",
    .example =
        "amsurrogate design examples/fdm_space.csv --runs 30 --targets uts_mpa --out runs.csv",
    .run = design,
};
