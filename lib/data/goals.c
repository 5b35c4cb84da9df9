#include "data/goals.h"

#include <string.h>

typedef struct {
    Job *job;
    NameList targets;
    Goals *goals;
} Parser;

static ams_status refuse(Parser *parser, const char *clause) {
    return AMS_FAIL(
        parser->job, AMS_ERROR_OPTION,
        "cannot read '%s'. Write max NAME, min NAME or NAME = NUMBER, which may end in "
        "\"weight 2\"; or NAME >= NUMBER or NAME <= NUMBER, which may end in \"with 90%%\". "
        "Put semicolons between them",
        clause);
}

/* Takes " word NUMBER" off the end of the clause, if it is there. A percentage becomes a share. */
static void take_ending(Arena *arena, const char **clause, const char *word, double *number) {
    const char *marker = ams_format(arena, " %s ", word);
    const char *last = NULL;
    for (const char *at = *clause; *marker && (at = strcasestr(at, marker)); at++) {
        last = at;
    }
    if (!last) {
        return;
    }
    const char *start = last + strlen(marker);
    size_t length = strcspn(start, "%");
    bool is_percent = strcmp(start + length, "%") == 0;
    if ((is_percent || !start[length]) &&
        ams_number_parse(ams_copy_trimmed(arena, start, length), number)) {
        *number /= is_percent ? 100 : 1;
        *clause = ams_copy_trimmed(arena, *clause, (size_t)(last - *clause));
    }
}

static double sign_of_word(const char *word) {
    static const char *const WORDS[] = {"max",      "min",      "maximize",
                                        "minimize", "maximise", "minimise"};
    for (size_t i = 0; i < AMS_LENGTH(WORDS); i++) {
        if (ams_same_name(word, WORDS[i])) {
            return i % 2 ? -1 : 1;
        }
    }
    return 0;
}

static ams_status add_objective(Parser *parser, Goal goal) {
    Goals *goals = parser->goals;
    const char *name = parser->targets.names[goal.target];
    if (goal.weight <= 0) {
        return AMS_FAIL(parser->job, AMS_ERROR_OPTION, "the weight of '%s' must be above 0", name);
    }
    for (size_t i = 0; i < goals->objective_count; i++) {
        const Goal *other = &goals->objectives[i];
        if (other->target == goal.target) {
            return AMS_FAIL(
                parser->job, AMS_ERROR_OPTION, "'%s' has two aims, which %s; keep one", name,
                other->sign == goal.sign && other->bound == goal.bound ? "repeat" : "contradict");
        }
    }
    goals->objectives[goals->objective_count++] = goal;
    return AMS_OK;
}

static ams_status add_limit(Parser *parser, Goal goal) {
    Goals *goals = parser->goals;
    const char *name = parser->targets.names[goal.target];
    for (size_t i = 0; i < goals->limit_count; i++) {
        const Goal *other = &goals->limits[i];
        if (other->target == goal.target && other->sign != goal.sign &&
            goal.sign * (goal.bound - other->bound) > 0) {
            return AMS_FAIL(parser->job, AMS_ERROR_OPTION,
                            "the limits on '%s' contradict each other; no value meets both", name);
        }
    }
    goals->limits[goals->limit_count++] = goal;
    return AMS_OK;
}

static ams_status parse_direction(Parser *parser, const char *clause) {
    Job *job = parser->job;
    size_t word = strcspn(clause, " \t");
    const char *name = ams_copy_trimmed(&job->scratch, clause + word, strlen(clause + word));
    Goal goal = {.sign = sign_of_word(ams_copy_trimmed(&job->scratch, clause, word)), .weight = 1};
    if (ams_name_matches(&parser->targets, name, &goal.target) == 0) {
        take_ending(&job->scratch, &name, "weight", &goal.weight);
    }
    bool runs_on = strchr(name, ',') && ams_name_matches(&parser->targets, name, &goal.target) == 0;
    if (goal.sign == 0 || !*name || (runs_on && *name != '`')) {
        return refuse(parser, clause);
    }
    AMS_TRY(ams_name_resolve(job, &parser->targets, name, &goal.target));
    return add_objective(parser, goal);
}

/* Predictions are continuous, so > means the same as >=. */
static ams_status parse_comparison(Parser *parser, const char *clause, const char *comparison) {
    Arena *scratch = &parser->job->scratch;
    const char *rest = comparison + 1 + (comparison[1] == '=');
    Goal goal = {
        .sign = (*comparison == '>') - (*comparison == '<'), .weight = 1, .probability = NAN};
    take_ending(scratch, &rest, goal.sign == 0 ? "weight" : "with",
                goal.sign == 0 ? &goal.weight : &goal.probability);
    if (!ams_number_parse(ams_copy_trimmed(scratch, rest, strlen(rest)), &goal.bound)) {
        return refuse(parser, clause);
    }
    if (goal.probability <= 0 || goal.probability >= 1) {
        return AMS_FAIL(
            parser->job, AMS_ERROR_OPTION,
            "the probability in '%s' must be above 0 and below 100%%; write it as 90%% or 0.9",
            clause);
    }
    goal.probability = isnan(goal.probability) ? 0 : goal.probability;
    const char *name = ams_copy_trimmed(scratch, clause, (size_t)(comparison - clause));
    AMS_TRY(ams_name_resolve(parser->job, &parser->targets, name, &goal.target));
    return goal.sign == 0 ? add_objective(parser, goal) : add_limit(parser, goal);
}

/* The first <, > or = outside backticks, or NULL. */
static const char *find_comparison(const char *clause) {
    for (bool quoted = false; *clause; clause++) {
        quoted ^= *clause == '`';
        if (!quoted && strchr("<>=", *clause)) {
            return clause;
        }
    }
    return NULL;
}

ams_status ams_goals_read(Job *job, const char *text, NameList targets, Goals *goals) {
    const char **clauses = NULL;
    size_t count = ams_split(&job->scratch, text ? text : "", ';', &clauses);
    *goals = (Goals){.objectives = AMS_NEW(&job->scratch, count, Goal),
                     .limits = AMS_NEW(&job->scratch, count, Goal)};
    AMS_TRY(ams_arena_status(&job->scratch));
    Parser parser = {job, targets, goals};
    for (size_t i = 0; i < count; i++) {
        const char *comparison = find_comparison(clauses[i]);
        ams_status status = comparison ? parse_comparison(&parser, clauses[i], comparison)
                                       : parse_direction(&parser, clauses[i]);
        if (status != AMS_OK) {
            return AMS_FAIL(job, status, "option 'goals': %s", job->message);
        }
    }
    return AMS_OK;
}

bool ams_goals_name(const Goals *goals, size_t target) {
    bool named = false;
    for (size_t k = 0; k < goals->objective_count; k++) {
        named = named || goals->objectives[k].target == target;
    }
    for (size_t k = 0; k < goals->limit_count; k++) {
        named = named || goals->limits[k].target == target;
    }
    return named;
}
