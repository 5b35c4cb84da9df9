#include "run.h"

static ams_status surface(Run *run) {
    TRY(run_read_dataset(run));
    TRY(ams_surface(run->ctx, run->dataset, run_options(run, "surface"),
                    run->out ? &run->model : NULL, &run->result));
    return run->out ? ams_model_save(run->ctx, run->model, run->out) : AMS_OK;
}

const Verb SURFACE_VERB = {
    .name = "surface",
    .summary = "Fit a response surface by least squares, test its terms, and find its optimum",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"surface", "dataset", "read"},
    .out_help = "Save the surface to this file, as a model for predict and optimize",
    .example =
        "amsurrogate surface examples/box_behnken.csv --factors temp:layer --targets uts \\\n"
        "      --goals \"max uts\" --report surface.html",
    .run = surface,
};
