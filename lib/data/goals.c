#include "data/goals.h"

#include <string.h>

typedef struct {
    Job *job;
    NameList targets;
    Goals *goals;
} Parser;

static ams_status refuse(Parser *parser, const char *clause) {
    return AMS_FAIL(parser->job, AMS_ERROR_OPTION,
                    "cannot read '%s'. Write max NAME, min NAME, NAME >= NUMBER or NAME <= NUMBER, "
                    "with semicolons between",
                    clause);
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

static ams_status parse_objective(Parser *parser, const char *clause) {
    Job *job = parser->job;
    Goals *goals = parser->goals;
    size_t word = strcspn(clause, " \t");
    const char *name = ams_copy_trimmed(&job->scratch, clause + word, strlen(clause + word));
    Goal goal = {.sign = sign_of_word(ams_copy_trimmed(&job->scratch, clause, word))};
    bool runs_on = strchr(name, ',') && ams_name_matches(&parser->targets, name, &goal.target) == 0;
    if (goal.sign == 0 || !*name || (runs_on && *name != '`')) {
        return refuse(parser, clause);
    }
    AMS_TRY(ams_name_resolve(job, &parser->targets, name, &goal.target));
    for (size_t i = 0; i < goals->objective_count; i++) {
        if (goals->objectives[i].target == goal.target) {
            return AMS_FAIL(job, AMS_ERROR_OPTION, "'%s' has two aims, which %s; keep one",
                            parser->targets.names[goal.target],
                            goals->objectives[i].sign == goal.sign ? "repeat" : "contradict");
        }
    }
    goals->objectives[goals->objective_count++] = goal;
    return AMS_OK;
}

/* Predictions are continuous, so > means the same as >=. */
static ams_status parse_limit(Parser *parser, const char *clause, const char *comparison) {
    Job *job = parser->job;
    Goals *goals = parser->goals;
    const char *number = comparison + 1 + (comparison[1] == '=');
    Goal goal = {.sign = *comparison == '>' ? 1 : -1};
    if (!ams_number_parse(ams_copy_trimmed(&job->scratch, number, strlen(number)), &goal.bound)) {
        return refuse(parser, clause);
    }
    const char *name = ams_copy_trimmed(&job->scratch, clause, (size_t)(comparison - clause));
    AMS_TRY(ams_name_resolve(job, &parser->targets, name, &goal.target));
    for (size_t i = 0; i < goals->limit_count; i++) {
        const Goal *other = &goals->limits[i];
        if (other->target == goal.target && other->sign != goal.sign &&
            goal.sign * (goal.bound - other->bound) > 0) {
            return AMS_FAIL(job, AMS_ERROR_OPTION,
                            "the limits on '%s' contradict each other; no value meets both",
                            parser->targets.names[goal.target]);
        }
    }
    goals->limits[goals->limit_count++] = goal;
    return AMS_OK;
}

/* The first < or > outside backticks, or NULL. */
static const char *find_comparison(const char *clause) {
    for (bool quoted = false; *clause; clause++) {
        quoted ^= *clause == '`';
        if (!quoted && (*clause == '<' || *clause == '>')) {
            return clause;
        }
    }
    return NULL;
}

ams_status ams_goals_parse(Job *job, const char *text, const char *const *target_names,
                           size_t target_count, Goals *goals) {
    const char **clauses = NULL;
    size_t count = ams_split(&job->scratch, text ? text : "", ';', &clauses);
    *goals = (Goals){.objectives = AMS_NEW(&job->scratch, count, Goal),
                     .limits = AMS_NEW(&job->scratch, count, Goal)};
    AMS_TRY(ams_arena_status(&job->scratch));
    Parser parser = {job, {target_names, target_count, "target", "the model"}, goals};
    for (size_t i = 0; i < count; i++) {
        const char *comparison = find_comparison(clauses[i]);
        ams_status status = comparison ? parse_limit(&parser, clauses[i], comparison)
                                       : parse_objective(&parser, clauses[i]);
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
