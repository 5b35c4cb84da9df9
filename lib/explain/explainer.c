#include "explain/explainer.h"

#include "data/cells.h"
#include "explain/shap.h"
#include "stats/moments.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_FACTORS_EXACT_BY_DEFAULT = 10,
    BRIEF_BACKGROUND = 100,
    BRIEF_ROWS = 200,
    FEWEST_BRIEF = 12
};

/* Predictions of one target that a brief explanation may spend, and a grid that is always cheap. */
static const double BRIEF_PREDICTIONS = 5e5;
static const double SMALL_GRID = 1e5;

static const OptionSpec OPTIONS[] = {
    {"kind", OPTION_CHOICE, "auto",
     "Exact or sampled SHAP values (auto is exact up to 10 factors), or the weights of a gate",
     .choices = "auto exact sampled gate"},
    {"background", OPTION_INTEGER, "100", "The most tested settings that a row is compared with",
     .low = 1, .high = 1e6},
    {0},
};

const Action ams_explain_action = {"explain", "Shares each prediction out among the factors",
                                   AMS_OPTION_TABLES(OPTIONS), NULL};

struct ams_explainer {
    Arena arena;
    ams_model *model;
    bool is_exact, shows_gate;
    ShapProblem problem; /* without its rows */
};

/* Tested settings, and the first row of the model's data that has each. */
typedef struct {
    double *x;
    size_t *rows;
    size_t count;
} Picked;

static ams_status pick_settings(Arena *arena, const Samples *samples, size_t most, Random random,
                                Picked *picked) {
    size_t wanted = ams_min_size(most, samples->settings);
    *picked = (Picked){.rows = AMS_NEW(arena, wanted, size_t)};
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0, seen = 0; i < samples->rows; i++) {
        if (samples->setting[i] == seen) { /* settings are numbered as they appear */
            if (ams_random_below(&random, samples->settings - seen) < wanted - picked->count) {
                picked->rows[picked->count++] = i;
            }
            seen++;
        }
    }
    picked->x = ams_gather_rows(arena, samples->x, samples->factors, picked->rows, picked->count);
    return ams_arena_status(arena);
}

static double tested_grid_size(Job *job, const Samples *samples) {
    double cells = 1;
    for (size_t j = 0; j < samples->factors; j++) {
        Arena mark = job->scratch;
        Groups levels;
        ams_group_rows(&job->scratch, samples->x, samples->rows, samples->factors, &j, 1, &levels);
        cells *= (double)levels.count;
        ams_arena_rewind(&job->scratch, mark);
    }
    return cells;
}

static bool is_exact_affordable(Job *job, const Samples *samples) {
    return samples->factors <= MOST_FACTORS_EXACT_BY_DEFAULT ||
           (samples->factors <= MOST_FACTORS_EXACT_BY_DEFAULT + 3 &&
            tested_grid_size(job, samples) <= SMALL_GRID);
}

static ams_status start_problem(Arena *arena, const ams_model *model, size_t most_background,
                                uint64_t seed, ShapProblem *problem) {
    Picked background;
    AMS_TRY(pick_settings(arena, &model->samples, most_background, ams_random_stream(seed, 0),
                          &background));
    *problem = (ShapProblem){&model->surrogate, background.x, background.count, NULL, 0, seed};
    return AMS_OK;
}

typedef struct {
    const ams_model *model;
    const ShapProblem *problem;
    const size_t *row_numbers; /* from 0; NULL if they simply count */
    double *values, *predictions, *bases;
} Explanation;

static ams_status explain(Job *job, bool is_exact, Explanation *explanation) {
    Arena *scratch = &job->scratch;
    const ShapProblem *problem = explanation->problem;
    const Surrogate *surrogate = problem->surrogate;
    size_t targets = surrogate->targets;
    explanation->values =
        AMS_NEW(scratch, problem->row_count * surrogate->space->count * targets, double);
    explanation->predictions = AMS_NEW(scratch, problem->row_count * targets, double);
    explanation->bases = AMS_NEW(scratch, targets, double);
    double *background = AMS_NEW(scratch, problem->background_count * targets, double);
    AMS_TRY(ams_arena_status(scratch));
    AMS_TRY(ams_surrogate_predict(job, surrogate, problem->rows, problem->row_count, NULL,
                                  &(Predicted){explanation->predictions, NULL}));
    AMS_TRY(ams_surrogate_predict(job, surrogate, problem->background, problem->background_count,
                                  NULL, &(Predicted){background, NULL}));
    for (size_t t = 0; t < targets; t++) {
        explanation->bases[t] =
            ams_moments_of(background + t, problem->background_count, targets).mean;
    }
    ams_job_stage(job, "explaining");
    return (is_exact ? ams_shap_exact : ams_shap_sampled)(job, problem, explanation->values);
}

static void put_importance(const Explanation *explanation, size_t t, Ranked *ranked,
                           ams_table *table) {
    const ams_model *model = explanation->model;
    size_t factors = model->space.count;
    size_t rows = explanation->problem->row_count;
    double total = 0;
    for (size_t j = 0; j < factors; j++) {
        double sum = 0;
        for (size_t i = 0; i < rows; i++) {
            sum += fabs(explanation->values[(i * factors + j) * model->samples.targets + t]);
        }
        ranked[j] = (Ranked){-sum / (double)rows, j};
        total += sum / (double)rows;
    }
    ams_sort_ranked(ranked, factors);
    for (size_t place = 0; place < factors; place++) {
        ams_table_put_text(table, model->target_names[t]);
        ams_table_put_text(table, model->space.factors[ranked[place].index].name);
        ams_table_put_number(table, -ranked[place].key);
        ams_table_put_number(table, -100 * ranked[place].key / total);
        ams_table_put_count(table, place + 1);
    }
}

static void add_tables(Job *job, const Explanation *explanation, bool is_exact,
                       ams_result *result) {
    const ams_model *model = explanation->model;
    size_t factors = model->space.count;
    size_t targets = model->samples.targets;
    size_t rows = explanation->problem->row_count;
    const char *method = ams_format(&job->scratch, "%s SHAP, %zu row%s against %zu tested settings",
                                    is_exact ? "exact" : "sampled", rows, ams_plural(rows),
                                    explanation->problem->background_count);
    ams_table *importance = ams_result_add(
        result, "importance", SHOW_ON_REQUEST,
        ams_format(&job->scratch,
                   "how far each factor moves the prediction, in the target's units (%s)", method));
    ams_table *shap = ams_result_add(
        result, "shap", SHOW_ON_REQUEST,
        ams_format(&job->scratch, "base plus the factors' values is the prediction (%s)", method));
    ams_table_add_columns(importance, "target factor mean_abs_shap share_pct rank");
    ams_table_add_columns(shap, "row target base prediction");
    ams_space_add_columns(&model->space, shap);
    Ranked *ranked = AMS_NEW(&job->scratch, factors, Ranked);
    for (size_t t = 0; ranked && t < targets; t++) {
        put_importance(explanation, t, ranked, importance);
    }
    for (size_t at = 0; at < rows * targets; at++) {
        size_t i = at / targets;
        size_t t = at % targets;
        ams_table_put_count(shap, 1 + (explanation->row_numbers ? explanation->row_numbers[i] : i));
        ams_table_put_text(shap, model->target_names[t]);
        ams_table_put_number(shap, explanation->bases[t]);
        ams_table_put_number(shap, explanation->predictions[at]);
        for (size_t j = 0; j < factors; j++) {
            ams_table_put_number(shap, explanation->values[(i * factors + j) * targets + t]);
        }
    }
}

static ams_status explain_into(Job *job, const ams_model *model, const ShapProblem *problem,
                               const size_t *row_numbers, bool is_exact, ams_result *result) {
    Explanation explanation = {.model = model, .problem = problem, .row_numbers = row_numbers};
    AMS_TRY(explain(job, is_exact, &explanation));
    add_tables(job, &explanation, is_exact, result);
    ams_dependences_warn(job, &model->space, &model->dependences, &result->warnings);
    return AMS_OK;
}

/* The number of rows, and of background settings, that the budget allows. */
static size_t brief_count(Job *job, const Samples *samples, bool is_exact) {
    double factors = (double)samples->factors;
    if (is_exact && tested_grid_size(job, samples) <= SMALL_GRID &&
        samples->factors <= MOST_FACTORS_EXACT_BY_DEFAULT) {
        return BRIEF_ROWS;
    }
    double for_each_pair = is_exact ? pow(2, factors) : AMS_ORDERS_PER_BACKGROUND * (factors + 1);
    return ams_min_size(ams_max_size((size_t)sqrt(BRIEF_PREDICTIONS / for_each_pair), FEWEST_BRIEF),
                        BRIEF_ROWS);
}

ams_status ams_explain_briefly(Job *job, const ams_model *model, const size_t *table_rows,
                               uint64_t seed, ams_result *result) {
    bool is_exact = is_exact_affordable(job, &model->samples);
    size_t count = brief_count(job, &model->samples, is_exact);
    ShapProblem problem;
    Picked rows;
    AMS_TRY(
        start_problem(&job->scratch, model, ams_min_size(count, BRIEF_BACKGROUND), seed, &problem));
    AMS_TRY(pick_settings(&job->scratch, &model->samples, 2 * count, ams_random_stream(seed, 2),
                          &rows));
    problem.rows = rows.x;
    problem.row_count = rows.count;
    for (size_t i = 0; i < rows.count; i++) {
        rows.rows[i] = table_rows[rows.rows[i]];
    }
    return explain_into(job, model, &problem, rows.rows, is_exact, result);
}

static ams_status prepare(Job *job, const ams_model *model, const ams_options *options,
                          ams_explainer *explainer) {
    Config config;
    AMS_TRY(ams_config_resolve(job, &ams_explain_action, NULL, options, &config));
    explainer->model = ams_model_share(model);
    explainer->shows_gate = ams_config_is(&config, "kind", "gate");
    if (explainer->shows_gate && !model->surrogate.learner->gate) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "a model of kind %s has no gate; fit one of kind se_wdnn",
                        ams_model_kind(model));
    }
    explainer->is_exact =
        ams_config_is(&config, "kind", "exact") ||
        (ams_config_is(&config, "kind", "auto") && is_exact_affordable(job, &model->samples));
    if (explainer->is_exact && model->space.count > AMS_MOST_EXACT_FACTORS) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "exact SHAP takes at most %d factors, and the model has %zu; set option "
                        "'kind' to sampled",
                        AMS_MOST_EXACT_FACTORS, model->space.count);
    }
    return start_problem(&explainer->arena, model, ams_config_size(&config, "background"),
                         ams_config_seed(&config), &explainer->problem);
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

static ams_status run(Job *job, const ams_explainer *explainer, const ams_table *rows,
                      ams_result *result) {
    const ams_model *model = explainer->model;
    ShapProblem problem = explainer->problem;
    problem.rows = model->samples.x;
    problem.row_count = model->samples.rows;
    if (rows) {
        double *settings = NULL;
        AMS_TRY(ams_settings_read(job, &model->space, rows, &settings));
        ams_warnings_add_all(&result->warnings, &rows->warnings);
        problem.rows = settings;
        problem.row_count = rows->rows;
    }
    if (problem.row_count == 0) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "there are no rows to explain");
    }
    if (explainer->shows_gate) {
        return ams_explain_gate(job, model, problem.rows, problem.row_count, result);
    }
    return explain_into(job, model, &problem, NULL, explainer->is_exact, result);
}

ams_status ams_explainer_run(ams_context *ctx, const ams_explainer *explainer,
                             const ams_table *rows, ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, explainer, result));
    ams_result *made = ams_result_create();
    return ams_result_deliver(&job, made ? run(&job, explainer, rows, made) : AMS_ERROR_MEMORY,
                              made, result);
}
