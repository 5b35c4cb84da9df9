/* Finds dependences among the tested settings. Each test asks how likely the pattern would be if
 * the factors had been chosen independently, allowing for the number of patterns tried. */
#include "data/dependence.h"

#include "stats/relation.h"

#include <math.h>

enum {
    MOST_SOURCES = 3,
    MOST_FACTORS_FOR_TRIPLES = 16,
    MOST_CONFINING_LEVELS = 50,
    FEWEST_FREEDOM = 8
};

static const double FALSE_ALARM_RATE = 0.01;
static const double FORMULA_R2 = 0.95;
static const double NEARLY_ALL = 0.8;

typedef struct {
    Job *job;
    Arena *arena; /* for what is found */
    const Space *space;
    const double *x; /* a row for each setting */
    size_t rows, width;
    Groups *levels;  /* of each factor */
    Ranked *order;   /* the factors, those with most levels first and later ones before earlier */
    bool *explained; /* by a dependence already found */
    Dependences *found;
} Search;

static double value_at(const Search *search, size_t row, size_t factor) {
    return search->x[row * search->width + factor];
}

static size_t factor_in_order(const Search *search, size_t place) {
    return search->width - 1 - search->order[place].index;
}

static ams_status keep(Search *search, Dependence dependence) {
    Arena *arena = search->arena;
    Dependences *found = search->found;
    dependence.sources = AMS_COPY(arena, dependence.sources, dependence.source_count, size_t);
    dependence.values = AMS_COPY(arena, dependence.values, dependence.value_count, double);
    found->items = AMS_GROW(arena, found->items, found->count, Dependence);
    AMS_TRY(ams_arena_status(arena));
    found->items[found->count++] = dependence;
    return AMS_OK;
}

static bool share_cluster(const Search *search, size_t factor, const size_t *sources,
                          size_t count) {
    for (size_t s = 0; s < count; s++) {
        if (search->found->cluster[sources[s]] != search->found->cluster[factor]) {
            return false;
        }
    }
    return true;
}

static void merge_clusters(Search *search, size_t a, size_t b) {
    size_t *cluster = search->found->cluster;
    size_t kept = ams_min_size(cluster[a], cluster[b]);
    size_t merged = ams_max_size(cluster[a], cluster[b]);
    for (size_t j = 0; j < search->width; j++) {
        cluster[j] = cluster[j] == merged ? kept : cluster[j];
    }
}

/* ---- A factor fixed by others ---- */

static bool is_function_of(const Search *search, size_t factor, const Groups *cells) {
    for (size_t i = 0; i < search->rows; i++) {
        if (value_at(search, i, factor) !=
            value_at(search, cells->first_row[cells->of_row[i]], factor)) {
            return false;
        }
    }
    return true;
}

/* The log of the chance that every repeat of a cell also repeats the factor's level. */
static double log_chance_of_function(const Search *search, size_t factor, const Groups *cells) {
    const Groups *levels = &search->levels[factor];
    double agreement = 0;
    for (size_t level = 0; level < levels->count; level++) {
        agreement += ams_square((double)levels->size[level] / (double)search->rows);
    }
    return (double)(search->rows - cells->count) * log(agreement);
}

/* In an orthogonal array one column is a function of two others, yet meets each of them at every
 * pair of levels. That is by design, and no obstacle to recommending new combinations. */
static ams_status meets_each_source(Search *search, size_t factor, const size_t *sources,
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

static ams_status keep_fixed(Search *search, size_t factor, size_t *sources, size_t count,
                             const Groups *cells) {
    double *values = AMS_NEW(&search->job->scratch, cells->count * (count + 1), double);
    AMS_TRY(ams_arena_status(&search->job->scratch));
    size_t filled = 0;
    for (size_t cell = 0; cell < cells->count; cell++) {
        for (size_t s = 0; s <= count; s++) {
            values[filled++] =
                value_at(search, cells->first_row[cell], s < count ? sources[s] : factor);
        }
    }
    for (size_t s = 0; s < count; s++) {
        merge_clusters(search, factor, sources[s]);
    }
    search->explained[factor] = true;
    return keep(search, (Dependence){DEPENDENCE_FIXED, factor, sources, count, values, filled});
}

static ams_status try_sources(Search *search, size_t *sources, size_t count) {
    Groups cells;
    Selection chosen = {sources, count};
    AMS_TRY(ams_group_rows(&search->job->scratch, search->x, search->rows, search->width, sources,
                           count, &cells));
    double log_limit = log(FALSE_ALARM_RATE) - (double)(count + 1) * log((double)search->width);
    for (size_t place = 0; place < search->width && cells.count < search->rows; place++) {
        size_t factor = factor_in_order(search, place);
        if (search->explained[factor] || ams_selection_has(&chosen, factor) ||
            share_cluster(search, factor, sources, count) ||
            !is_function_of(search, factor, &cells) ||
            log_chance_of_function(search, factor, &cells) > log_limit) {
            continue;
        }
        bool by_design = false;
        AMS_TRY(meets_each_source(search, factor, sources, count, &by_design));
        if (!by_design) {
            AMS_TRY(keep_fixed(search, factor, sources, count, &cells));
        }
    }
    return AMS_OK;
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

/* A factor with a new value in nearly every row groups nothing, and a constant one adds nothing. */
static bool can_be_sources(const Search *search, const size_t *sources, size_t count) {
    for (size_t s = 0; s < count; s++) {
        size_t levels = search->levels[sources[s]].count;
        if (levels < 2 || levels == search->rows) {
            return false;
        }
    }
    return true;
}

static ams_status find_fixed(Search *search) {
    size_t most = search->width <= MOST_FACTORS_FOR_TRIPLES ? MOST_SOURCES : 2;
    for (size_t count = 1; count <= most && count < search->width; count++) {
        size_t sources[MOST_SOURCES] = {0, 1, 2};
        do {
            Arena mark = search->job->scratch;
            AMS_TRY(ams_job_poll(search->job));
            if (can_be_sources(search, sources, count)) {
                AMS_TRY(try_sources(search, sources, count));
            }
            ams_arena_rewind(&search->job->scratch, mark);
        } while (next_combination(sources, count, search->width));
    }
    return AMS_OK;
}

/* ---- A factor that follows a formula ---- */

static ams_status correlate(Search *search, bool logs, Correlations *correlations) {
    Arena *scratch = &search->job->scratch;
    double *values = AMS_NEW(scratch, search->rows * search->width, double);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t i = 0; i < search->rows * search->width; i++) {
        double value = search->x[i];
        if (search->space->factors[i % search->width].type == FACTOR_CATEGORY) {
            values[i] = NAN;
        } else if (logs) {
            values[i] = value > 0 ? log(value) : NAN;
        } else {
            values[i] = value;
        }
    }
    return ams_correlations(scratch, values, search->rows, search->width, correlations);
}

static double largest_deviation(const Search *search, const Dependence *dependence) {
    double largest = 0;
    for (size_t i = 0; i < search->rows; i++) {
        double actual = value_at(search, i, dependence->factor);
        double expected = ams_dependence_expected(dependence, search->x + i * search->width);
        double deviation = dependence->type == DEPENDENCE_POWER
                               ? fabs(log(actual / expected)) + 1e-9
                               : fabs(actual - expected) + 1e-9 * fabs(actual);
        largest = fmax(largest, deviation);
    }
    return largest;
}

static ams_status keep_formula(Search *search, DependenceType type, size_t factor,
                               const Relation *relation) {
    Arena *scratch = &search->job->scratch;
    Dependence formula = {type,
                          factor,
                          AMS_NEW(scratch, search->width, size_t),
                          0,
                          AMS_NEW(scratch, search->width + 2, double),
                          0};
    AMS_TRY(ams_arena_status(scratch));
    for (size_t j = 0; j < search->width; j++) {
        if (relation->coefficients[j] != 0) {
            formula.sources[formula.source_count++] = j;
            formula.values[formula.value_count++] = relation->coefficients[j];
        }
    }
    if (share_cluster(search, factor, formula.sources, formula.source_count)) {
        return AMS_OK;
    }
    formula.values[formula.value_count++] = relation->intercept;
    formula.values[formula.value_count++] = largest_deviation(search, &formula);
    search->explained[factor] = true;
    return keep(search, formula);
}

static ams_status find_formulas(Search *search) {
    Arena *scratch = &search->job->scratch;
    Correlations plain;
    Correlations logs;
    bool *allowed = AMS_NEW(scratch, search->width, bool);
    AMS_TRY(correlate(search, false, &plain));
    AMS_TRY(correlate(search, true, &logs));
    for (size_t place = 0; place < search->width && search->rows > FEWEST_FREEDOM + 1; place++) {
        size_t factor = factor_in_order(search, place);
        for (size_t j = 0; j < search->width; j++) {
            allowed[j] = !search->explained[j];
        }
        Arena mark = *scratch;
        Relation line;
        Relation power;
        AMS_TRY(ams_job_poll(search->job));
        AMS_TRY(ams_relation_fit(scratch, &plain, factor, allowed, FEWEST_FREEDOM, &line));
        AMS_TRY(ams_relation_fit(scratch, &logs, factor, allowed, FEWEST_FREEDOM, &power));
        bool is_power = power.adjusted_r2 > line.adjusted_r2 + 1e-9;
        if (allowed[factor] && fmax(line.adjusted_r2, power.adjusted_r2) >= FORMULA_R2) {
            AMS_TRY(keep_formula(search, is_power ? DEPENDENCE_POWER : DEPENDENCE_LINEAR, factor,
                                 is_power ? &power : &line));
        }
        ams_arena_rewind(scratch, mark);
    }
    return AMS_OK;
}

/* ---- A factor confined at one level of another ---- */

/* Fills `values` as DEPENDENCE_CONFINED describes, and returns their count. */
static size_t values_at_level(const Search *search, size_t factor, size_t source, size_t level,
                              double *values) {
    const Groups *levels = &search->levels[source];
    double *seen = values + 1;
    size_t count = 0;
    values[0] = value_at(search, levels->first_row[level], source);
    for (size_t i = 0; i < search->rows; i++) {
        if (levels->of_row[i] == level) {
            seen[count++] = value_at(search, i, factor);
        }
    }
    if (search->space->factors[factor].type == FACTOR_CATEGORY) {
        return 1 + ams_distinct_numbers(seen, count);
    }
    Moments span = ams_moments_of(seen, count, 1);
    seen[0] = span.low;
    seen[1] = span.high;
    return 3;
}

/* The share of all settings whose factor lies within the confinement. */
static double share_within(const Search *search, const Dependence *confined, double *setting) {
    const Groups *levels = &search->levels[confined->factor];
    size_t within = 0;
    setting[confined->sources[0]] = confined->values[0];
    for (size_t level = 0; level < levels->count; level++) {
        setting[confined->factor] = value_at(search, levels->first_row[level], confined->factor);
        within += ams_dependence_holds(search->space, confined, setting) ? levels->size[level] : 0;
    }
    return (double)within / (double)search->rows;
}

static ams_status try_confined(Search *search, size_t factor, size_t source, double *values,
                               double *setting) {
    const Groups *levels = &search->levels[source];
    double factor_levels = (double)search->levels[factor].count;
    double tried = ams_square((double)search->width) * (double)levels->count;
    for (size_t level = 0; level < levels->count; level++) {
        double members = (double)levels->size[level];
        Dependence confined = {DEPENDENCE_CONFINED,
                               factor,
                               &source,
                               1,
                               values,
                               values_at_level(search, factor, source, level, values)};
        double share = share_within(search, &confined, setting);
        /* The bounds were picked from the data, in one of about this many ways. */
        double log_choices = search->space->factors[factor].type == FACTOR_CATEGORY
                                 ? fmin(factor_levels * M_LN2,
                                        (double)(confined.value_count - 1) * log(factor_levels))
                                 : log(fmin(members / share, ams_square(factor_levels)));
        if (share <= NEARLY_ALL &&
            members * log(share) + log_choices < log(FALSE_ALARM_RATE / tried)) {
            AMS_TRY(keep(search, confined));
        }
    }
    return AMS_OK;
}

static ams_status find_confined(Search *search) {
    double *values = AMS_NEW(&search->job->scratch, search->rows + 2, double);
    double *setting = AMS_NEW(&search->job->scratch, search->width, double);
    AMS_TRY(ams_arena_status(&search->job->scratch));
    for (size_t source = 0; source < search->width; source++) {
        size_t levels = search->levels[source].count;
        AMS_TRY(ams_job_poll(search->job));
        for (size_t factor = 0; levels <= MOST_CONFINING_LEVELS && factor < search->width;
             factor++) {
            if (!share_cluster(search, factor, &source, 1)) {
                AMS_TRY(try_confined(search, factor, source, values, setting));
            }
        }
    }
    return AMS_OK;
}

ams_status ams_dependences_find(Job *job, Arena *arena, const Space *space, const Samples *samples,
                                Dependences *dependences) {
    Arena *scratch = &job->scratch;
    size_t width = space->count;
    *dependences = (Dependences){.cluster = AMS_NEW(arena, width, size_t)};
    Search search = {.job = job,
                     .arena = arena,
                     .space = space,
                     .x = ams_samples_distinct(scratch, samples),
                     .rows = samples->settings,
                     .width = width,
                     .levels = AMS_NEW(scratch, width, Groups),
                     .order = AMS_NEW(scratch, width, Ranked),
                     .explained = AMS_NEW(scratch, width, bool),
                     .found = dependences};
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(scratch));
    for (size_t j = 0; j < width; j++) {
        AMS_TRY(ams_group_rows(scratch, search.x, search.rows, width, &j, 1, &search.levels[j]));
        search.order[j] = (Ranked){-(double)search.levels[j].count, width - 1 - j};
        dependences->cluster[j] = j;
    }
    ams_sort_ranked(search.order, width);
    AMS_TRY(find_fixed(&search));
    AMS_TRY(find_formulas(&search));
    return find_confined(&search);
}
