/* The verbs that fit, score and use a model. */
#include "run.h"

static ams_status fit(Run *run) {
    TRY(run_read_dataset(run));
    TRY(ams_model_fit(run->ctx, run->kind, run->dataset, run_options(run, "fit"), &run->model));
    TRY(ams_model_summary(run->ctx, run->model, &run->result));
    if (!run->out) {
        run->closing_note = "The model was not saved; to keep it, add --out model.json";
        return AMS_OK;
    }
    return ams_model_save(run->ctx, run->model, run->out);
}

const Verb FIT_VERB = {
    .name = "fit",
    .summary = "Fit a model, and save it",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"fit", "dataset", "read"},
    .kind_help = "The kind of model [auto]",
    .out_help = "Save the model to this file",
    .example = "amsurrogate fit data.csv --factors layer:speed --targets uts --out model.json",
    .run = fit,
};

static ams_status compare(Run *run) {
    TRY(run_read_dataset(run));
    return ams_compare(run->ctx, run->dataset, run_options(run, "compare"), &run->result);
}

const Verb COMPARE_VERB = {
    .name = "compare",
    .summary = "Score kinds of model on specimens that they have not seen",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"compare", "dataset", "read"},
    .example =
        "amsurrogate compare data.csv --factors layer:speed --targets uts --kinds auto,forest",
    .run = compare,
};

/* The model, and the rows if there is a second file. */
static ams_status read_model(Run *run) {
    TRY(ams_model_load(run->ctx, run->files[0], &run->model));
    return run->file_count > 1 ? run_read_table(run, run->files[1]) : AMS_OK;
}

static ams_status predict(Run *run) {
    TRY(read_model(run));
    return ams_model_predict(run->ctx, run->model, run->data, run_options(run, "predict"),
                             &run->result);
}

const Verb PREDICT_VERB = {
    .name = "predict",
    .summary = "Predict each target for rows of settings, with intervals",
    .files = "MODEL ROWS",
    .fewest_files = 2,
    .most_files = 2,
    .actions = {"predict", "read"},
    .example = "amsurrogate predict model.json rows.csv --level 0.95",
    .run = predict,
};

static ams_status explain(Run *run) {
    ams_explainer *explainer = NULL;
    TRY(read_model(run));
    TRY(ams_explainer_new(run->ctx, run->model, run_options(run, "explain"), &explainer));
    ams_status status = ams_explainer_run(run->ctx, explainer, run->data, &run->result);
    ams_explainer_free(explainer);
    return status;
}

const Verb EXPLAIN_VERB = {
    .name = "explain",
    .summary = "Show which factors drive the predictions, for some rows or the tested ones",
    .files = "MODEL [ROWS]",
    .fewest_files = 1,
    .most_files = 2,
    .actions = {"explain", "read"},
    .example = "amsurrogate explain model.json rows.csv --table shap",
    .run = explain,
};

static ams_status optimize(Run *run) {
    TRY(read_model(run));
    return ams_optimize(run->ctx, run->model, run_options(run, "optimize"), &run->result);
}

const Verb OPTIMIZE_VERB = {
    .name = "optimize",
    .summary = "Find the settings that best meet your goals",
    .files = "MODEL",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"optimize", "read"},
    .example = "amsurrogate optimize model.json --goals \"min cost; uts >= 120\"",
    .run = optimize,
};
