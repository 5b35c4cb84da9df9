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

typedef ams_status (*CurveReader)(ams_context *ctx, const char *const *paths, size_t count,
                                  const ams_options *options, ams_result **result);

static ams_status analyse(Run *run, CurveReader reader) {
    TRY(reader(run->ctx, run->files, run->file_count, run_options(run, run->verb->name),
               &run->result));
    TRY(add_inputs(run, "details"));
    TRY(add_inputs(run, "failed"));
    return run_check_outputs(run);
}

static ams_status tensile(Run *run) {
    return analyse(run, ams_tensile_files);
}

static ams_status flexure(Run *run) {
    return analyse(run, ams_flexure_files);
}

static ams_status compression(Run *run) {
    return analyse(run, ams_compression_files);
}

#define CURVE_VERB(verb)                                                                           \
    .name = #verb, .files = "CURVE or FOLDER...", .fewest_files = 1, .most_files = (size_t)-1,     \
    .actions = {#verb}, .costly_table = "curves", .run = (verb)

const Verb TENSILE_VERB = {
    CURVE_VERB(tensile),
    .summary = "Find modulus, yield, strength and break from a test machine's curves",
    .example = "amsurrogate tensile curves --width 13 --thickness 3.2 --gauge 50 --runs runs.csv "
               "--out data.csv",
};

const Verb FLEXURE_VERB = {
    CURVE_VERB(flexure),
    .summary = "Find modulus and strength from three-point or four-point bending curves",
    .example = "amsurrogate flexure curves --span 64 --width 10 --thickness 4 --runs runs.csv "
               "--out data.csv",
};

const Verb COMPRESSION_VERB = {
    CURVE_VERB(compression),
    .summary = "Find strength, plateau and absorbed energy from compression curves",
    .example = "amsurrogate compression curves --area 900 --height 30 --mass 8.1 --runs runs.csv "
               "--out data.csv",
};
