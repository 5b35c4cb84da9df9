#include "run.h"

#include <stdio.h>
#include <string.h>

static ams_status take_language_from_name(Run *run) {
    const char *dot = run->out && !run->language ? strrchr(run->out, '.') : NULL;
    return dot && (strcmp(dot, ".js") == 0 || strcmp(dot, ".html") == 0)
               ? ams_options_set_text(run->ctx, run_options(run, "export"), "language", dot + 1)
               : AMS_OK;
}

static ams_status export_model(Run *run) {
    if (run->format || run->table || run->report || run->charts) {
        return run_fail(
            run, AMS_ERROR_OPTION,
            "export writes source code, and has no tables; leave out --format, --table, "
            "--report and --charts");
    }
    char *source = NULL;
    TRY(take_language_from_name(run));
    TRY(ams_model_load(run->ctx, run->files[0], &run->model));
    TRY(ams_model_export(run->ctx, run->model, run_options(run, "export"), &source));
    ams_status status = AMS_OK;
    if (run->out) {
        status = ams_text_write(run->ctx, source, run->out);
    } else {
        fputs(source, stdout);
    }
    ams_text_free(source);
    return status;
}

const Verb EXPORT_VERB = {
    .name = "export",
    .summary = "Write a model as C, as JavaScript, or as a page to explore",
    .files = "MODEL",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"export", "read"},
    .reads_no_table = true,
    .out_help = "Write to this file; a name that ends in .js or .html sets the language",
    .example = "amsurrogate export model.json --name strength --out strength.c",
    .run = export_model,
};
