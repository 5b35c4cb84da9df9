#include "interrupt.h"
#include "run.h"

static ams_status study(Run *run) {
    TRY(run_read_dataset(run));
    run->closing_note =
        run->out
            ? "\nOpen report.html in the --out folder. It also holds explore.html, model.json, "
              "the tables and the charts."
            : "\nNothing was saved; to keep the report, model and tables, add --out FOLDER";
    interrupt_defer(run->ctx);
    return interrupt_resume(
        ams_study(run->ctx, run->dataset, run_options(run, "study"), &run->model, &run->result));
}

const Verb STUDY_VERB = {
    .name = "study",
    .summary = "The whole job: score a model, fit it, explain it, and recommend settings",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"study", "dataset", "read"},
    .out_is_option = true,
    .example = "amsurrogate study data.csv --factors layer:speed --targets uts,cost \\\n"
               "      --goals \"max uts; min cost\" --out study",
    .run = study,
};
