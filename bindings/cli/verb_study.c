/* The study verb, and the folder that it writes. */
#include "run.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Names the tables in the folder, so that the next study can clear away those it does not have. */
static const char INDEX[] = ".tables";

typedef struct {
    char text[PATH_MAX];
} Path;

static ams_status path_in_folder(Run *run, const char *name, const char *ending, Path *path) {
    int length = snprintf(path->text, sizeof path->text, "%s/%s%s", run->out, name, ending);
    if (length < 0 || (size_t)length >= sizeof path->text) {
        return run_fail(run, AMS_ERROR_FILE, "the path of --out is too long");
    }
    return run_check_output(run, path->text);
}

static ams_status make_folder(Run *run) {
    Path path;
    TRY(path_in_folder(run, "", "", &path));
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST) {
            return run_fail(run, AMS_ERROR_FILE, "cannot make the folder %s: %s", path.text,
                            strerror(errno));
        }
        *slash = '/';
    }
    return AMS_OK;
}

/* An earlier study's recommendations, left beside a new model, would pass for its own. */
static void remove_stale_tables(Run *run, const ams_table *earlier) {
    for (size_t row = 0; row < ams_table_rows(earlier); row++) {
        const char *name = cell(earlier, row, "table");
        Path path;
        if (*name && !strchr(name, '/') && !ams_result_table(run->result, name) &&
            path_in_folder(run, name, ".csv", &path) == AMS_OK) {
            unlink(path.text);
        }
    }
}

static ams_status replace_index(Run *run, const char *path) {
    enum { MOST_TABLES = 128 };
    const char *names[MOST_TABLES];
    size_t count = 0;
    while (count < MOST_TABLES && (names[count] = ams_result_table_name(run->result, count))) {
        count++;
    }
    ams_table *table = NULL;
    if (ams_table_read(run->ctx, path, NULL, &table) == AMS_OK) {
        remove_stale_tables(run, table);
        ams_table_free(table);
    }
    TRY(ams_table_new(run->ctx, &table));
    ams_status status = ams_table_add_text(run->ctx, table, "table", names, count);
    if (status == AMS_OK) {
        status = ams_table_write(run->ctx, table, path);
    }
    ams_table_free(table);
    return status;
}

static ams_status write_folder(Run *run) {
    size_t count = ams_result_table_count(run->result);
    Path path;
    for (size_t i = 0; i < count; i++) { /* nothing is written if anything would be refused */
        TRY(path_in_folder(run, ams_result_table_name(run->result, i), ".csv", &path));
    }
    TRY(make_folder(run));
    TRY(path_in_folder(run, "model", ".json", &path));
    TRY(ams_model_save(run->ctx, run->model, path.text));
    for (size_t i = 0; i < count; i++) {
        const char *name = ams_result_table_name(run->result, i);
        TRY(path_in_folder(run, name, ".csv", &path));
        TRY(ams_table_write(run->ctx, ams_result_table(run->result, name), path.text));
    }
    TRY(path_in_folder(run, INDEX, "", &path));
    return replace_index(run, path.text);
}

static ams_status study(Run *run) {
    TRY(run_read_dataset(run));
    TRY(ams_study(run->ctx, run->dataset, run_options(run, "study"), &run->model, &run->result));
    run->closing_note = run->out
                            ? "The --out folder holds model.json, and each table as CSV."
                            : "Nothing was saved; to keep the model and tables, add --out FOLDER";
    return run->out ? write_folder(run) : AMS_OK;
}

const Verb STUDY_VERB = {
    .name = "study",
    .summary = "The whole job: score a model, fit it, explain it, and recommend settings",
    .files = "DATA",
    .fewest_files = 1,
    .most_files = 1,
    .actions = {"study", "dataset", "read"},
    .out_help = "Write model.json, and each table as CSV, to this folder",
    .example = "amsurrogate study data.csv --factors layer:speed --targets uts,cost \\\n"
               "      --goals \"max uts; min cost\" --out study",
    .run = study,
};
