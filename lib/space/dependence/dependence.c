/* What a dependence means for a setting, and how it is put into words. */
#include "space/dependence/dependence.h"

#include <math.h>

enum { MOST_CONFINED_IN_WARNING = 3 };

ams_status ams_dependences_copy(Arena *arena, const Dependences *dependences, size_t factors,
                                Dependences *copy) {
    *copy =
        (Dependences){AMS_COPY(arena, dependences->items, dependences->count, Dependence),
                      dependences->count, AMS_COPY(arena, dependences->cluster, factors, size_t),
                      ams_mixture_copy(arena, &dependences->mixture)};
    for (size_t i = 0; copy->items && i < copy->count; i++) {
        Dependence *item = &copy->items[i];
        item->sources = AMS_COPY(arena, item->sources, item->source_count, size_t);
        item->values = AMS_COPY(arena, item->values, item->value_count, double);
    }
    return ams_arena_status(arena);
}

static bool is_tested_combination(const Dependence *dependence, const double *setting) {
    size_t sources = dependence->source_count;
    for (size_t start = 0; start < dependence->value_count; start += sources + 1) {
        const double *tested = dependence->values + start;
        bool same = tested[sources] == setting[dependence->factor];
        for (size_t s = 0; same && s < sources; s++) {
            same = tested[s] == setting[dependence->sources[s]];
        }
        if (same) {
            return true;
        }
    }
    return false;
}

double ams_dependence_expected(const Dependence *dependence, const double *setting) {
    bool is_power = dependence->type == DEPENDENCE_POWER;
    double sum = dependence->values[dependence->source_count];
    for (size_t s = 0; s < dependence->source_count; s++) {
        double value = setting[dependence->sources[s]];
        sum += dependence->values[s] * (is_power ? log(value) : value);
    }
    return is_power ? exp(sum) : sum;
}

static bool follows_formula(const Dependence *dependence, const double *setting) {
    double expected = ams_dependence_expected(dependence, setting);
    double actual = setting[dependence->factor];
    double deviation =
        dependence->type == DEPENDENCE_POWER ? log(actual / expected) : actual - expected;
    return fabs(deviation) <= dependence->values[dependence->source_count + 1];
}

static bool stays_confined(const Space *space, const Dependence *dependence,
                           const double *setting) {
    const double *values = dependence->values;
    double value = setting[dependence->factor];
    double source = setting[dependence->sources[0]];
    if (source < values[CONFINED_FROM] || source > values[CONFINED_TO]) {
        return true;
    }
    if (space->factors[dependence->factor].type != FACTOR_CATEGORY) {
        return value >= values[CONFINED_VALUES] && value <= values[CONFINED_VALUES + 1];
    }
    for (size_t i = CONFINED_VALUES; i < dependence->value_count; i++) {
        if (value == values[i]) {
            return true;
        }
    }
    return false;
}

bool ams_dependence_holds(const Space *space, const Dependence *dependence, const double *setting) {
    switch (dependence->type) {
    case DEPENDENCE_FIXED:
        return is_tested_combination(dependence, setting);
    case DEPENDENCE_CONFINED:
        return stays_confined(space, dependence, setting);
    default:
        return follows_formula(dependence, setting);
    }
}

bool ams_dependences_bind(const Dependences *dependences, size_t factor) {
    for (size_t i = ams_dependences_first_gap(dependences); i < dependences->count; i++) {
        const Dependence *dependence = &dependences->items[i];
        if (dependence->type == DEPENDENCE_FIXED
                ? dependences->cluster[factor] == dependences->cluster[dependence->factor]
                : ams_dependence_is_formula(dependence) && dependence->factor == factor) {
            return true;
        }
    }
    return false;
}

const char *ams_dependence_sources(Arena *arena, const Space *space, const Dependence *dependence) {
    Text text = {.arena = arena};
    for (size_t s = 0; s < dependence->source_count; s++) {
        ams_text_add_item(&text, s + 1 == dependence->source_count ? " and " : ", ", "%s",
                          space->factors[dependence->sources[s]].name);
    }
    return ams_text_string(&text);
}

static const char *confined_in_words(Arena *arena, const Space *space,
                                     const Dependence *dependence) {
    const Factor *factor = &space->factors[dependence->factor];
    const Factor *source = &space->factors[dependence->sources[0]];
    const double *values = dependence->values;
    Text kept = {.arena = arena};
    for (size_t i = CONFINED_VALUES; i < dependence->value_count; i++) {
        if (i == CONFINED_VALUES || values[i] != values[i - 1]) {
            ams_text_add_item(&kept, factor->type == FACTOR_CATEGORY ? " or " : " to ", "%s",
                              ams_factor_text(arena, factor, values[i]));
        }
    }
    return ams_format(arena, "with %s = %s, %s was only %s", source->name,
                      ams_factor_text(arena, source, values[CONFINED_LEVEL]), factor->name,
                      ams_text_string(&kept));
}

static const char *in_words(Arena *arena, const Space *space, const Dependence *dependence) {
    static const char *const VERBS[] = {[DEPENDENCE_FIXED] = "is fixed by",
                                        [DEPENDENCE_LINEAR] = "follows a linear function of",
                                        [DEPENDENCE_POWER] = "follows a power law in"};
    if (dependence->type == DEPENDENCE_CONFINED) {
        return confined_in_words(arena, space, dependence);
    }
    return ams_format(arena, "%s %s %s", space->factors[dependence->factor].name,
                      VERBS[dependence->type], ams_dependence_sources(arena, space, dependence));
}

void ams_dependences_warn(Job *job, const Space *space, const Dependences *dependences,
                          Warnings *warnings) {
    Text tied = {.arena = &job->scratch};
    Text confined = {.arena = &job->scratch};
    size_t confined_count = 0;
    for (size_t i = ams_dependences_first_gap(dependences); i < dependences->count; i++) {
        const Dependence *dependence = &dependences->items[i];
        bool is_confined = dependence->type == DEPENDENCE_CONFINED;
        if (!is_confined || confined_count++ < MOST_CONFINED_IN_WARNING) {
            ams_text_add_item(is_confined ? &confined : &tied, "; ", "%s",
                              in_words(&job->scratch, space, dependence));
        }
    }
    if (confined_count > MOST_CONFINED_IN_WARNING) {
        ams_text_add(&confined, "; and %zu more in the table 'dependence'",
                     confined_count - MOST_CONFINED_IN_WARNING);
    }
    if (space->count > AMS_MOST_FACTORS_SEARCHED) {
        ams_warn(warnings, "many_factors",
                 "with over %d factors, the advice is not kept from untested combinations; "
                 "leave out those that do not matter",
                 AMS_MOST_FACTORS_SEARCHED);
    }
    if (tied.length > 0) {
        ams_warn(warnings, "dependent_factors",
                 "some factors depend on others: %s. The data cannot tell their effects apart, or "
                 "vouch for other combinations",
                 tied.data);
    }
    if (confined.length > 0) {
        ams_warn(warnings, "confined_factors",
                 "some combinations were never tested: %s. The data cannot vouch for the rest",
                 confined.data);
    }
}

void ams_dependences_describe(Job *job, const Space *space, const Dependences *dependences,
                              ams_result *result) {
    static const char *const RELATIONS[] = {"fixed", "linear", "power", "confined"};
    ams_table *table = ams_result_add(result, "dependence", SHOW_ON_REQUEST,
                                      "factors that were not varied independently");
    ams_table_add_columns(table, "factor depends_on relation finding");
    for (size_t i = 0; i < dependences->count; i++) {
        const Dependence *dependence = &dependences->items[i];
        ams_table_put_text(table, space->factors[dependence->factor].name);
        ams_table_put_text(table, ams_dependence_sources(&job->scratch, space, dependence));
        bool is_mixture = i < ams_dependences_first_gap(dependences);
        ams_table_put_text(table, is_mixture ? "mixture" : RELATIONS[dependence->type]);
        ams_table_put_text(
            table, is_mixture ? ams_mixture_text(&job->scratch, &dependences->mixture, space)
                              : in_words(&job->scratch, space, dependence));
    }
}
