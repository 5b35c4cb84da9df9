#include "models/tuning/tuning.h"

#include "base/parallel.h"
#include "data/splits.h"
#include "models/tuning/ranges.h"
#include "optim/tpe.h"

#include <math.h>
#include <string.h>

enum { INNER_FOLDS = 5, TRIALS = 30, LARGEST_GRID = 1000, ATTEMPTS_PER_TRIAL = 20 };

const OptionSpec ams_tuning_options[] = {
    {"tune", OPTION_CHOICE, "off",
     "Search for the best values of the kind's options that you leave unset",
     .choices = "off grid random tpe"},
    {"trials", OPTION_INTEGER, NULL,
     "The most trials; by default 30, or a whole grid of up to 1000", .low = 1, .high = 100000},
    {"ranges", OPTION_TEXT,
     .help = "Other values to search, as in \"depth = 2 3 5; learning_rate = log 0.01..0.3\""},
    {"metric", OPTION_CHOICE, "rmse",
     "The error that a search lowers, and that kinds are tested on", .choices = "rmse mae mape"},
    {0},
};

Metric ams_metric_of(const Config *config) {
    return (Metric)ams_config_size(config, "metric"); /* the choices are in the enum's order */
}

static double grid_size(const Ranges *ranges) {
    double size = 1;
    for (size_t j = 0; j < ranges->dimensions; j++) {
        size *= (double)ranges->grid_points[j];
    }
    return size;
}

static size_t most_trials(const Config *config) {
    size_t preset = ams_config_is(config, "tune", "grid") ? LARGEST_GRID : TRIALS;
    return ams_config_given(config, "trials") ? ams_config_size(config, "trials") : preset;
}

ams_status ams_tuning_check(Job *job, const Recipe *recipes, size_t count) {
    const Config *shared = &recipes[0].config;
    if (ams_config_is(shared, "tune", "off")) {
        bool is_idle = ams_config_given(shared, "trials") || ams_config_given(shared, "ranges");
        return is_idle ? AMS_FAIL(job, AMS_ERROR_OPTION,
                                  "trials and ranges need option 'tune' to be grid, random or tpe")
                       : AMS_OK;
    }
    const Kind **kinds = AMS_NEW(&job->scratch, count, const Kind *);
    AMS_TRY(ams_arena_status(&job->scratch));
    size_t searched = 0;
    for (size_t k = 0; k < count; k++) {
        Ranges ranges;
        kinds[k] = &recipes[k].learner->kind;
        AMS_TRY(ams_ranges_read(job, kinds[k], &recipes[k].config, &ranges));
        searched += ranges.count;
        if (ams_config_is(shared, "tune", "grid") &&
            grid_size(&ranges) > (double)most_trials(shared)) {
            return AMS_FAIL(
                job, AMS_ERROR_OPTION,
                "the grid of %s has %.0f points, over the limit of %zu; fix some of its options, "
                "raise option 'trials', or set option 'tune' to tpe",
                kinds[k]->name, grid_size(&ranges), most_trials(shared));
        }
    }
    AMS_TRY(ams_ranges_check_names(job, ams_config_text(shared, "ranges"), kinds, count));
    if (searched == 0) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "option 'tune': %s has no option left to search; choose another kind, or "
                        "leave some unset",
                        kinds[0]->name);
    }
    return AMS_OK;
}

static ams_status recipe_of_trial(Job *job, const Recipe *recipe, const Trials *trials,
                                  size_t trial, Recipe *changed) {
    *changed = *recipe;
    changed->config.values =
        AMS_COPY(&job->scratch, recipe->config.values, recipe->config.count, ConfigValue);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t k = 0; k < trials->name_count; k++) {
        AMS_TRY(ams_config_set(job, &changed->config, trials->names[k],
                               trials->values[trial * trials->name_count + k]));
    }
    return AMS_OK;
}

ams_status ams_tuned_recipe(Job *job, const Recipe *recipe, const Trials *trials, Recipe *tuned) {
    return recipe_of_trial(job, recipe, trials, trials->best, tuned);
}

typedef struct {
    const Recipe *recipe;
    const Samples *samples;
    Part *part;
    Ranges ranges;
    const size_t *fold_of_row;
    Recipe trial;
    Predicted left_out;
    double *points; /* of the trials so far, and then the one being proposed */
    Random random;
} Search;

static ams_status run_fold(Job *job, size_t fold, void *shared) {
    const Search *search = shared;
    return ams_part_predict_fold(job, &search->trial, search->samples, search->part->first_target,
                                 search->fold_of_row, fold, &search->left_out);
}

/* Several targets count alike: each one's error is measured in its own standard deviations. */
static double score_of(const Search *search) {
    const Samples *samples = search->samples;
    Metric metric = ams_metric_of(&search->recipe->config);
    Moments scores = {0};
    for (size_t t = 0; t < samples->targets; t++) {
        Errors errors = {0};
        for (size_t at = t; at < samples->rows * samples->targets; at += samples->targets) {
            ams_errors_add(&errors, samples->y[at], search->left_out.y[at]);
        }
        double sd = ams_moments_sd(&errors.measured);
        bool is_relative = samples->targets > 1 && metric != METRIC_MAPE && sd > 0;
        ams_moments_add(&scores, ams_errors_metric(&errors, metric) / (is_relative ? sd : 1));
    }
    return scores.mean;
}

/* A trial whose fit breaks down on this data scores NaN, and the search goes on. */
static ams_status run_trial(Job *job, Search *search) {
    Trials *trials = &search->part->trials;
    AMS_TRY(recipe_of_trial(job, search->recipe, trials, trials->count, &search->trial));
    ams_status status = ams_parallel(job, INNER_FOLDS, run_fold, search);
    if (status != AMS_OK && status != AMS_ERROR_NUMERIC && status != AMS_ERROR_DATA) {
        return status;
    }
    double score = status == AMS_OK ? score_of(search) : NAN;
    trials->scores[trials->count] = score;
    if (score < trials->scores[trials->best] || isnan(trials->scores[trials->best])) {
        trials->best = trials->count;
    }
    trials->count++;
    return AMS_OK;
}

static ams_status propose(Job *job, Search *search, size_t attempt, double *point) {
    const Ranges *ranges = &search->ranges;
    const Config *config = &search->recipe->config;
    const Trials *trials = &search->part->trials;
    if (ams_config_is(config, "tune", "tpe")) {
        History history = {ranges->dimensions, ranges->choices, search->points, trials->scores,
                           trials->count};
        return ams_tpe_propose(&job->scratch, &history, &search->random, point);
    }
    for (size_t j = ranges->dimensions; j-- > 0;) {
        size_t points = ranges->grid_points[j];
        point[j] = ams_config_is(config, "tune", "random")
                       ? ams_random_uniform(&search->random)
                       : (double)(attempt % points) / fmax((double)points - 1, 1);
        attempt /= points;
    }
    return AMS_OK;
}

static bool was_tried(const Trials *trials, const char *const *values) {
    for (size_t trial = 0; trial < trials->count; trial++) {
        size_t k = 0;
        while (k < trials->name_count &&
               strcmp(values[k], trials->values[trial * trials->name_count + k]) == 0) {
            k++;
        }
        if (k == trials->name_count) {
            return true;
        }
    }
    return false;
}

/* Proposes a point, and tries it unless its values have been tried. */
static ams_status make_attempt(Job *job, Arena *arena, Search *search, size_t attempt) {
    Trials *trials = &search->part->trials;
    double *point = search->points + trials->count * search->ranges.dimensions;
    const char **values = trials->values + trials->count * trials->name_count;
    AMS_TRY(propose(job, search, attempt, point));
    for (size_t k = 0; k < trials->name_count; k++) {
        values[k] = ams_range_value(&job->scratch, &search->ranges.items[k], point);
    }
    if (was_tried(trials, values)) {
        return AMS_OK;
    }
    for (size_t k = 0; k < trials->name_count; k++) {
        values[k] = ams_copy_text(arena, values[k]);
    }
    AMS_TRY(ams_arena_status(arena));
    return run_trial(job, search);
}

static ams_status check_metric(Job *job, const Search *search) {
    const Samples *samples = search->samples;
    for (size_t at = 0; ams_metric_of(&search->recipe->config) == METRIC_MAPE &&
                        at < samples->rows * samples->targets;
         at++) {
        if (samples->y[at] == 0) {
            return AMS_FAIL(
                job, AMS_ERROR_DATA,
                "MAPE is undefined for '%s', which has a zero; set option 'metric' to rmse or mae",
                search->recipe->target_names[search->part->first_target + at % samples->targets]);
        }
    }
    return AMS_OK;
}

static ams_status start(Job *job, Arena *arena, size_t most, Search *search) {
    Arena *scratch = &job->scratch;
    const Samples *samples = search->samples;
    size_t names = search->ranges.count;
    Trials *trials = &search->part->trials;
    *trials = (Trials){
        AMS_NEW(arena, names, const char *), names, AMS_NEW(arena, most * names, const char *),
        AMS_NEW(arena, most, double),        0,     0};
    search->points = AMS_NEW(scratch, most * search->ranges.dimensions, double);
    search->left_out.y = AMS_NEW(scratch, samples->rows * samples->targets, double);
    search->fold_of_row =
        ams_deal_folds(scratch, samples, INNER_FOLDS, ams_random_stream(search->recipe->seed, 1));
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(scratch));
    for (size_t k = 0; k < names; k++) {
        trials->names[k] = search->ranges.items[k].spec->name;
    }
    return check_metric(job, search);
}

ams_status ams_tune(Job *job, Arena *arena, const Recipe *recipe, const Samples *samples,
                    Part *part) {
    const Config *config = &recipe->config;
    Search search = {.recipe = recipe,
                     .samples = samples,
                     .part = part,
                     .random = ams_random_stream(recipe->seed, 2)};
    AMS_TRY(ams_ranges_read(job, &recipe->learner->kind, config, &search.ranges));
    if (search.ranges.count == 0) {
        return AMS_OK;
    }
    bool is_grid = ams_config_is(config, "tune", "grid");
    size_t most = is_grid ? (size_t)grid_size(&search.ranges) : most_trials(config);
    size_t attempts = is_grid ? most : most * ATTEMPTS_PER_TRIAL;
    AMS_TRY(start(job, arena, most, &search));
    for (size_t attempt = 0; attempt < attempts && part->trials.count < most; attempt++) {
        Arena mark = job->scratch;
        ams_job_step(job, (double)part->trials.count / (double)most,
                     (double)(part->trials.count + 1) / (double)most);
        AMS_TRY(ams_job_poll(job));
        AMS_TRY(make_attempt(job, arena, &search, attempt));
        ams_arena_rewind(&job->scratch, mark);
    }
    return AMS_OK; /* if every trial failed, the fit that follows says why */
}
