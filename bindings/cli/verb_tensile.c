#include "run.h"

#include <stdlib.h>

/* The files of a folder are inputs too, though no argument names them. */
static ams_status add_inputs(Run *run, const char *table) {
    const ams_table *files = ams_result_table(run->result, table);
    size_t count = ams_table_row_count(files);
    const char **inputs = realloc(run->inputs, (run->input_count + count) * sizeof *inputs);
    if (!inputs) {
        return run_fail(run, AMS_ERROR_MEMORY, "out of memory");
    }
    run->inputs = inputs;
    for (size_t row = 0; row < count; row++) {
        inputs[run->input_count++] = cell(files, row, "file");
    }
    return AMS_OK;
}

static ams_status tensile(Run *run) {
    TRY(ams_tensile_files(run->ctx, run->files, run->file_count, run_options(run, "tensile"),
                          &run->result));
    TRY(add_inputs(run, "details"));
    TRY(add_inputs(run, "failed"));
    return run_check_outputs(run);
}

const Verb TENSILE_VERB = {
    .name = "tensile",
    .summary = "Find modulus, yield, strength and break from a test machine's curves",
    .files = "CURVE or FOLDER...",
    .fewest_files = 1,
    .most_files = (size_t)-1,
    .actions = {"tensile"},
    .costly_table = "curves",
    .example = "amsurrogate tensile curves --width 13 --thickness 3.2 --gauge 50 --runs runs.csv "
               "--out data.csv",
    .run = tensile,
};
