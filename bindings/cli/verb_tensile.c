#include "run.h"

#include <string.h>

/* The files of a folder are inputs too, though no argument names them. */
static ams_status protect_curves(Run *run) {
    const ams_table *details = ams_result_table(run->result, "details");
    const char **inputs = run->inputs;
    size_t input_count = run->input_count;
    ams_status status = AMS_OK;
    for (size_t row = 0; status == AMS_OK && row < ams_table_rows(details); row++) {
        const char *file = cell(details, row, "file");
        run->inputs = &file;
        run->input_count = 1;
        status = run_check_output(run, run->out);
    }
    run->inputs = inputs;
    run->input_count = input_count;
    return status;
}

static ams_status tensile(Run *run) {
    ams_options *options = run_options(run, "tensile");
    if (run->table && strcmp(run->table, "curves") == 0) {
        TRY(ams_options_set_text(run->ctx, options, "curves", "on"));
    }
    TRY(ams_tensile_files(run->ctx, run->files, run->file_count, options, &run->result));
    return run->out ? protect_curves(run) : AMS_OK;
}

const Verb TENSILE_VERB = {
    .name = "tensile",
    .summary = "Find modulus, yield, strength and break from a test machine's curves",
    .files = "CURVE or FOLDER...",
    .fewest_files = 1,
    .most_files = (size_t)-1,
    .actions = {"tensile"},
    .example = "amsurrogate tensile curves --width 13 --thickness 3.2 --gauge 50 --runs runs.csv "
               "--out data.csv",
    .run = tensile,
};
