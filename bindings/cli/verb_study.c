/* The study verb, and the folder that it writes. */
#include "output.h"

static ams_status write_folder(Run *run) {
    Path model;
    Path page;
    Path charts;
    TRY(output_path_beside_tables(run, run->out, "model.json", &model));
    TRY(output_path_beside_tables(run, run->out, "report.html", &page));
    TRY(output_path(run, run->out, "charts", "", &charts));
    TRY(output_tables(run, run->out));
    TRY(ams_model_save(run->ctx, run->model, model.text));
    TRY(output_page(run, page.text));
    return output_charts(run, charts.text);
}

static ams_status study(Run *run) {
    TRY(run_read_dataset(run));
    TRY(ams_study(run->ctx, run->dataset, run_options(run, "study"), &run->model, &run->result));
    run->closing_note =
        run->out ? "Open report.html in the --out folder. It also holds model.json, the tables and "
                   "the charts."
                 : "Nothing was saved; to keep the report, model and tables, add --out FOLDER";
    return run->out ? write_folder(run) : AMS_OK;
}

const Verb STUDY_VERB = {
    .name = "study",
    .summary = "The whole job: score a model, fit it, explain it, and recommend settings",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"study", "dataset", "read"},
    .out_help = "Write report.html, model.json, the tables and the charts to this folder",
    .example = "amsurrogate study data.csv --factors layer:speed --targets uts,cost \\\n"
               "      --goals \"max uts; min cost\" --out study",
    .run = study,
};
