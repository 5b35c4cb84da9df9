/* The explainer handle: a model, a background, and a choice of method. */
#include "explain/explainer.h"

#include "explain/shap.h"
#include "models/process/error_process.h"
#include "space/cells.h"

#include <math.h>
#include <stdlib.h>

/* In the order of the option's choices, the first three as in ShapMethod. */
typedef enum {
    BY_EXACT,
    BY_TREE,
    BY_SAMPLED,
    BY_SHAP,
    BY_EFFECTS,
    BY_PAIRS,
    BY_SOBOL,
    BY_GATE
} Method;

enum { USUAL_BACKGROUND = 100, FEWEST_BACKGROUND = 20, STEPS_SAMPLED = 20 * USUAL_BACKGROUND };

/* With no rows given, SHAP explains as many tested settings as these predictions of each target
 * allow, though never fewer than a usual study has. */
static const double MOST_PREDICTIONS = 2e6;
static const double USUAL_SETTINGS = 200;

/* A slow kind gets fewer, by how far its settings times its factors exceed this. */
static const double USUAL_CELLS = 3500;
static const double FEWEST_SETTINGS = 30;

static const OptionSpec OPTIONS[] = {
    {"kind", OPTION_CHOICE, "shap",
     "SHAP values, by a named method or the best (shap); partial dependence (effects); the "
     "strength of interactions (pairs); Sobol indices; or a network's gate",
     .choices = "exact tree sampled shap effects pairs sobol gate"},
    {"background", OPTION_INTEGER, NULL,
     "The most tested settings to compare with, or to average over; by default 100, or for sampled "
     "values of over 20 factors, fewer",
     .low = 1, .high = 1e6},
    {"map", OPTION_TEXT,
     .help = "The two factors of the response map of effects; by default, the strongest"},
    {"samples", OPTION_INTEGER, "4096",
     "The samples for Sobol indices, where the space is too large to list", .low = 16, .high = 1e7},
    {0},
};

const Action ams_explain_action = {"explain", "Shows how the factors drive the predictions",
                                   AMS_OPTION_TABLES(OPTIONS), NULL};

struct ams_explainer {
    Arena arena;
    ams_model *model;
    Method method;
    Settings background;
    const size_t *pair;
    size_t samples;
    uint64_t seed;
};

ams_status ams_pick_settings(Arena *arena, const ams_model *model, size_t most, Random random,
                             Settings *picked) {
    const Samples *samples = &model->dataset.samples;
    size_t wanted = ams_min_size(most, samples->settings);
    size_t *rows = AMS_NEW(arena, wanted, size_t);
    size_t count = 0;
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0, seen = 0; i < samples->rows; i++) {
        if (samples->setting[i] == seen) { /* settings are numbered as they appear */
            if (ams_random_below(&random, samples->settings - seen) < wanted - count) {
                rows[count++] = i;
            }
            seen++;
        }
    }
    *picked =
        (Settings){ams_gather_rows(arena, samples->x, samples->factors, rows, count), rows, count};
    for (size_t i = 0; i < count; i++) {
        rows[i] = model->dataset.table_row[rows[i]];
    }
    return ams_arena_status(arena);
}

static ams_status check_method(Job *job, const ams_model *model, Method method) {
    if (method == BY_EXACT && model->dataset.space.count > AMS_MOST_EXACT_FACTORS) {
        return AMS_FAIL(
            job, AMS_ERROR_DATA,
            "exact SHAP takes at most %d factors, and the model has %zu; set option 'kind' to shap",
            AMS_MOST_EXACT_FACTORS, model->dataset.space.count);
    }
    if (method == BY_TREE && !ams_shap_suits_trees(&model->surrogate)) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "a model of kind %s is not a sum of trees; set option 'kind' to shap",
                        ams_model_kind(model));
    }
    if (method == BY_GATE && !model->surrogate.learner->gate) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "a model of kind %s has no gate; fit one of kind se_wdnn",
                        ams_model_kind(model));
    }
    return AMS_OK;
}

static ams_status read_pair(Job *job, const char *text, ams_explainer *explainer) {
    NameList factors;
    Selection pair;
    AMS_TRY(ams_space_names(job, &explainer->model->dataset.space, "the model", &factors));
    AMS_TRY(ams_names_select(job, &factors, "map", text, &pair));
    if (pair.count != 2 || explainer->method != BY_EFFECTS) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "option 'map' names two factors, and needs option 'kind' to be effects");
    }
    explainer->pair = AMS_COPY(&explainer->arena, pair.indices, 2, size_t);
    return AMS_OK;
}

/* Each factor and each background setting multiplies the time of sampled values. */
static size_t background_size(const Config *config, const ams_explainer *explainer) {
    if (ams_config_given(config, "background")) {
        return ams_config_size(config, "background");
    }
    size_t affordable =
        ams_max_size(STEPS_SAMPLED / explainer->model->dataset.space.count, FEWEST_BACKGROUND);
    return explainer->method == BY_SAMPLED ? ams_min_size(affordable, USUAL_BACKGROUND)
                                           : USUAL_BACKGROUND;
}

static ams_status prepare(Job *job, const ams_model *model, const ams_options *options,
                          ams_explainer *explainer) {
    Config config;
    AMS_TRY(ams_config_resolve(job, &ams_explain_action, NULL, options, &config));
    Method method = (Method)ams_config_size(&config, "kind");
    AMS_TRY(check_method(job, model, method));
    *explainer =
        (ams_explainer){.model = ams_model_share(model),
                        .method = method == BY_SHAP ? (Method)ams_shap_choose(job, model) : method,
                        .samples = ams_config_size(&config, "samples"),
                        .seed = ams_config_seed(&config)};
    if (ams_config_given(&config, "map")) {
        AMS_TRY(read_pair(job, ams_config_text(&config, "map"), explainer));
    }
    return ams_pick_settings(&explainer->arena, model, background_size(&config, explainer),
                             ams_random_stream(explainer->seed, 0), &explainer->background);
}

ams_status ams_explainer_new(ams_context *ctx, const ams_model *model, const ams_options *options,
                             ams_explainer **explainer) {
    ams_clear_output(explainer);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, model, explainer));
    ams_explainer *made = calloc(1, sizeof *made);
    ams_status status =
        ams_job_end(&job, made ? prepare(&job, model, options, made) : AMS_ERROR_MEMORY);
    if (status == AMS_OK) {
        *explainer = made;
    } else {
        ams_explainer_free(made);
    }
    return status;
}

void ams_explainer_free(ams_explainer *explainer) {
    if (explainer) {
        ams_model_free(explainer->model);
        ams_arena_free(&explainer->arena);
        free(explainer);
    }
}

static ams_status read_rows(Job *job, const ams_model *model, const ams_table *table,
                            Settings *rows, Warnings *warnings) {
    double *x = NULL;
    AMS_TRY(ams_settings_read(job, &model->dataset.space, table, &x));
    ams_warnings_add_all(warnings, &table->warnings);
    *rows = (Settings){x, NULL, table->rows};
    return rows->count > 0 ? AMS_OK
                           : AMS_FAIL(job, AMS_ERROR_DATA, "%s has no rows to explain",
                                      ams_table_source(table));
}

static double affordable_settings(Job *job, const ams_explainer *explainer) {
    const ams_model *model = explainer->model;
    const Samples *samples = &model->dataset.samples;
    double cost = ams_shap_cost(job, model, (ShapMethod)explainer->method,
                                MOST_PREDICTIONS / (double)samples->targets) *
                  (double)explainer->background.count;
    double settings = cost > 0 ? fmax(MOST_PREDICTIONS / cost, USUAL_SETTINGS) : INFINITY;
    if (!model->surrogate.learner->is_slow || (double)samples->settings <= USUAL_SETTINGS) {
        return settings;
    }
    double cells = (double)(ams_min_size(samples->settings, AMS_MOST_POINTS) * samples->factors);
    return fmax(settings / fmax(cells / USUAL_CELLS, 1), FEWEST_SETTINGS);
}

static ams_status sample_if_slow(Job *job, const ams_explainer *explainer, Settings *rows,
                                 Warnings *warnings) {
    const ams_model *model = explainer->model;
    double affordable = affordable_settings(job, explainer);
    if ((double)model->dataset.samples.settings <= affordable) {
        return AMS_OK;
    }
    ams_warn(warnings, "rows_sampled",
             "explained a random %zu of the %zu tested settings, since all would be slow; to "
             "explain others, give them as rows",
             (size_t)affordable, model->dataset.samples.settings);
    return ams_pick_settings(&job->scratch, model, (size_t)affordable,
                             ams_random_stream(explainer->seed, 2), rows);
}

static ams_status run(Job *job, const ams_explainer *explainer, const ams_table *table,
                      ams_result *result) {
    const ams_model *model = explainer->model;
    Settings rows = {model->dataset.samples.x, model->dataset.table_row,
                     model->dataset.samples.rows};
    if (table) {
        AMS_TRY(read_rows(job, model, table, &rows, &result->warnings));
    }
    const Settings *averaged = table ? &rows : &explainer->background;
    ams_dependences_warn(job, &model->dataset.space, &model->dataset.dependences,
                         &result->warnings);
    switch (explainer->method) {
    case BY_EFFECTS:
        AMS_TRY(ams_explain_effects(job, model, averaged, explainer->pair, NULL, result));
        return ams_explain_window(job, model, result);
    case BY_PAIRS:
        return ams_explain_pairs(job, model, averaged, result);
    case BY_SOBOL:
        return ams_explain_sobol(job, model, explainer->samples, explainer->seed, result);
    case BY_GATE:
        return ams_explain_gate(job, model, &rows, result);
    default:
        AMS_TRY(table ? AMS_OK : sample_if_slow(job, explainer, &rows, &result->warnings));
        return ams_explain_shap(job, model, (ShapMethod)explainer->method, &rows,
                                &explainer->background, explainer->seed, NULL, result);
    }
}

ams_status ams_explainer_run(ams_context *ctx, const ams_explainer *explainer,
                             const ams_table *rows, ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, explainer, result));
    ams_result *made = ams_result_create();
    ams_status status = made ? run(&job, explainer, rows, made) : AMS_ERROR_MEMORY;
    if (status == AMS_OK) {
        ams_dataset_describe_columns(&job, &explainer->model->dataset, made);
    }
    return ams_result_deliver(&job, status, made, result);
}
