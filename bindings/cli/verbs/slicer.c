#include "interrupt.h"
#include "run.h"

static ams_status slicer(Run *run) {
    TRY(run->file_count > 0 ? run_read_table(run, run->files[0]) : AMS_OK);
    interrupt_defer(run->ctx);
    TRY(interrupt_resume(
        ams_slicer(run->ctx, run->data, run_options(run, "slicer"), &run->result)));
    if (!run->out && ams_result_table(run->result, "files")) {
        run->closing_note = "Nothing was written; to get these files, add --out FOLDER";
    }
    return AMS_OK;
}

const Verb SLICER_VERB = {
    .name = "slicer",
    .summary = "Turn a run sheet into files that are ready to slice, or check G-code against it",
    .files = "[RUNS]",
    .most_files = 1,
    .actions = {"slicer", "read"},
    .out_is_option = true,
    .example = "amsurrogate slicer runs.csv --base config.ini --part dogbone.stl --out plates\n"
               "  amsurrogate slicer runs.csv --gcode plates",
    .run = slicer,
};
