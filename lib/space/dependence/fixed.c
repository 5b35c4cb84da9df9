/* Finds factors that one, two or three others fix. */
#include "space/dependence/search.h"

#include <math.h>

enum { MOST_SOURCES = 3, MOST_FACTORS_FOR_TRIPLES = 16 };

static void merge_clusters(DependenceSearch *search, size_t a, size_t b) {
    size_t *cluster = search->found->cluster;
    size_t kept = ams_min_size(cluster[a], cluster[b]);
    size_t merged = ams_max_size(cluster[a], cluster[b]);
    for (size_t j = 0; j < search->width; j++) {
        cluster[j] = cluster[j] == merged ? kept : cluster[j];
    }
}

static bool is_function_of(const DependenceSearch *search, size_t factor, const Groups *cells) {
    for (size_t i = 0; i < search->rows; i++) {
        if (value_at(search, i, factor) !=
            value_at(search, cells->first_row[cells->of_row[i]], factor)) {
            return false;
        }
    }
    return true;
}

/* The log of the chance that every repeat of a cell also repeats the factor's level. */
static double log_chance_of_function(const DependenceSearch *search, size_t factor,
                                     const Groups *cells) {
    const Groups *levels = &search->levels[factor];
    double agreement = 0;
    for (size_t level = 0; level < levels->count; level++) {
        agreement += ams_square((double)levels->size[level] / (double)search->rows);
    }
    return (double)(search->rows - cells->count) * log(agreement);
}

/* In an orthogonal array one column is a function of two others, yet meets each of them at every
 * pair of levels. That is by design, and no obstacle to recommending new combinations. */
static ams_status meets_each_source(DependenceSearch *search, size_t factor, const size_t *sources,
                                    size_t count, bool *meets) {
    *meets = true;
    for (size_t s = 0; s < count; s++) {
        Groups pairs;
        AMS_TRY(ams_group_rows(&search->job->scratch, search->x, search->rows, search->width,
                               (size_t[]){factor, sources[s]}, 2, &pairs));
        size_t possible = search->levels[factor].count * search->levels[sources[s]].count;
        *meets = *meets && (double)pairs.count > NEARLY_ALL * (double)possible;
    }
    return AMS_OK;
}

/* A factor that is a function of some others, beyond chance. */
typedef struct {
    size_t factor;
    size_t sources[MOST_SOURCES];
    size_t count;
} Function;

typedef struct {
    Arena arena;
    Function *items;
    size_t count;
} Functions;

/* Once few factors fix one, many larger sets do too, and add nothing. */
static bool is_fixed_by_fewer(const Functions *known, const Function *function) {
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].factor == function->factor && known->items[i].count < function->count) {
            return true;
        }
    }
    return false;
}

/* Adds each factor that these sources fix. */
static ams_status try_sources(DependenceSearch *search, Function function, Functions *known) {
    Groups cells;
    Selection sources = {function.sources, function.count};
    AMS_TRY(ams_group_rows(&search->job->scratch, search->x, search->rows, search->width,
                           function.sources, function.count, &cells));
    double log_limit =
        log(FALSE_ALARM_RATE) - (double)(function.count + 1) * log((double)search->width);
    for (function.factor = 0; function.factor < search->width; function.factor++) {
        if (!ams_selection_has(&sources, function.factor) && cells.count < search->rows &&
            is_function_of(search, function.factor, &cells) &&
            log_chance_of_function(search, function.factor, &cells) <= log_limit &&
            !is_fixed_by_fewer(known, &function)) {
            known->items = AMS_GROW(&known->arena, known->items, known->count, Function);
            AMS_TRY(ams_arena_status(&known->arena));
            known->items[known->count++] = function;
        }
    }
    return AMS_OK;
}

/* Keeps a function if it ties together factors that were apart until now. */
static ams_status keep_fixed(DependenceSearch *search, Function *function) {
    Arena *scratch = &search->job->scratch;
    size_t factor = function->factor;
    size_t count = function->count;
    bool by_design = false;
    if (ams_share_cluster(search, factor, function->sources, count) ||
        ams_share_mixture(search, factor, function->sources, count)) {
        return AMS_OK;
    }
    AMS_TRY(meets_each_source(search, factor, function->sources, count, &by_design));
    if (by_design) {
        return AMS_OK;
    }
    Groups cells;
    AMS_TRY(ams_group_rows(scratch, search->x, search->rows, search->width, function->sources,
                           count, &cells));
    double *values = AMS_NEW(scratch, cells.count * (count + 1), double);
    AMS_TRY(ams_arena_status(scratch));
    size_t filled = 0;
    for (size_t cell = 0; cell < cells.count; cell++) {
        for (size_t s = 0; s <= count; s++) {
            values[filled++] =
                value_at(search, cells.first_row[cell], s < count ? function->sources[s] : factor);
        }
    }
    for (size_t s = 0; s < count; s++) {
        merge_clusters(search, factor, function->sources[s]);
    }
    search->explained[factor] = true;
    return ams_keep_dependence(
        search, (Dependence){DEPENDENCE_FIXED, factor, function->sources, count, values, filled});
}

/* Steps to the next rising tuple below `limit`; false after the last. */
static bool next_combination(size_t *items, size_t count, size_t limit) {
    size_t moving = count;
    while (moving > 0 && items[moving - 1] == limit - count + moving - 1) {
        moving--;
    }
    if (moving == 0) {
        return false;
    }
    items[moving - 1]++;
    for (size_t i = moving; i < count; i++) {
        items[i] = items[i - 1] + 1;
    }
    return true;
}

/* A factor with a new value in nearly every row groups nothing, and a constant one adds nothing.
 * A continuous one, such as a weighed dose, repeats exactly only within a day's work, so with
 * another factor it would seem to fix whatever else that day had in common. */
static bool can_be_sources(const DependenceSearch *search, const size_t *sources, size_t count) {
    for (size_t s = 0; s < count; s++) {
        size_t levels = search->levels[sources[s]].count;
        bool is_continuous = search->space->factors[sources[s]].type != FACTOR_CATEGORY &&
                             levels > MOST_PLANNED_LEVELS;
        if (levels < 2 || levels == search->rows || (is_continuous && count > 1)) {
            return false;
        }
    }
    return true;
}

static ams_status find_fixed_by(DependenceSearch *search, size_t count, Functions *known) {
    size_t first_new = known->count;
    Function function = {.sources = {0, 1, 2}, .count = count};
    do {
        Arena mark = search->job->scratch;
        AMS_TRY(ams_job_poll(search->job));
        if (can_be_sources(search, function.sources, count)) {
            AMS_TRY(try_sources(search, function, known));
        }
        ams_arena_rewind(&search->job->scratch, mark);
    } while (next_combination(function.sources, count, search->width));
    /* A tie can often be read either way. The factor with most levels is its likeliest result. */
    for (size_t place = 0; place < search->width; place++) {
        for (size_t i = first_new; i < known->count; i++) {
            if (known->items[i].factor == factor_in_order(search, place)) {
                AMS_TRY(keep_fixed(search, &known->items[i]));
            }
        }
    }
    return AMS_OK;
}

ams_status ams_find_fixed(DependenceSearch *search) {
    size_t most = search->width <= MOST_FACTORS_FOR_TRIPLES ? MOST_SOURCES : 2;
    Functions known = {0};
    ams_status status = AMS_OK;
    for (size_t count = 1; status == AMS_OK && count <= most && count < search->width; count++) {
        status = find_fixed_by(search, count, &known);
    }
    ams_arena_free(&known.arena);
    return status;
}
