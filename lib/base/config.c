#include "base/config.h"

#include <math.h>
#include <string.h>

const OptionSpec ams_common_options[] = {
    {"seed", OPTION_INTEGER, "0", "Fixes every random choice", .low = 0, .high = 0x1p53},
    {0},
};

static const OptionSpec *find_spec(const OptionSpec *const *tables, const char *name) {
    for (; tables && *tables; tables++) {
        for (const OptionSpec *spec = *tables; spec->name; spec++) {
            if (strcmp(spec->name, name) == 0) {
                return spec;
            }
        }
    }
    return NULL;
}

const OptionSpec *ams_kind_option(const Kind *kind, const char *name) {
    return find_spec(kind->options, name);
}

static const Kind *kind_at(const Action *action, size_t index) {
    return action->kind_at ? action->kind_at(index) : NULL;
}

static bool takes_itself(const Action *action, const char *name) {
    return find_spec(action->options, name) ||
           find_spec(AMS_OPTION_TABLES(ams_common_options), name);
}

bool ams_action_takes(const Action *action, const char *name) {
    for (size_t i = 0; kind_at(action, i); i++) {
        if (find_spec(kind_at(action, i)->options, name)) {
            return true;
        }
    }
    return takes_itself(action, name);
}

typedef struct {
    Arena *arena;
    const char **items;
    size_t count;
} Names;

static void add_name(Names *names, const char *name) {
    const char **items = AMS_GROW(names->arena, names->items, names->count, const char *);
    if (items) {
        items[names->count++] = name;
        names->items = items;
    }
}

static void add_option_names(Names *names, const OptionSpec *const *tables) {
    for (; tables && *tables; tables++) {
        for (const OptionSpec *spec = *tables; spec->name; spec++) {
            add_name(names, spec->name);
        }
    }
}

ams_status ams_refuse_option(Job *job, const char *name, const Action *const *actions,
                             size_t count) {
    Names names = {.arena = &job->scratch};
    add_option_names(&names, AMS_OPTION_TABLES(ams_common_options));
    for (size_t a = 0; a < count; a++) {
        add_option_names(&names, actions[a]->options);
        for (size_t i = 0; kind_at(actions[a], i); i++) {
            add_option_names(&names, kind_at(actions[a], i)->options);
        }
    }
    const char *hint = ams_did_you_mean(&job->scratch, name, names.items, names.count);
    return AMS_FAIL(job, AMS_ERROR_OPTION, "unknown option '%s'%s", name,
                    *hint ? hint : "; 'describe' lists the options");
}

static ams_status refuse_for_kinds(Job *job, const Action *action, const char *name,
                                   const Kind *const *kinds, size_t kind_count) {
    Text chosen = {.arena = &job->scratch};
    Text owners = {.arena = &job->scratch};
    for (size_t i = 0; i < kind_count; i++) {
        ams_text_add_item(&chosen, " or ", "%s", kinds[i]->name);
    }
    for (size_t i = 0; kind_at(action, i); i++) {
        if (find_spec(kind_at(action, i)->options, name)) {
            ams_text_add_item(&owners, ", ", "%s", kind_at(action, i)->name);
        }
    }
    return AMS_FAIL(job, AMS_ERROR_OPTION,
                    "option '%s' does not apply to the kind %s; it belongs to %s", name,
                    ams_text_string(&chosen), ams_text_string(&owners));
}

ams_status ams_config_check(Job *job, const Action *action, const Kind *const *kinds,
                            size_t kind_count, const ams_options *options) {
    for (size_t i = 0; options && i < options->count; i++) {
        const char *name = options->items[i].name;
        if (!ams_action_takes(action, name)) {
            return ams_refuse_option(job, name, &action, 1);
        }
        bool taken = takes_itself(action, name);
        for (size_t k = 0; k < kind_count; k++) {
            taken = taken || find_spec(kinds[k]->options, name);
        }
        if (!taken) {
            return refuse_for_kinds(job, action, name, kinds, kind_count);
        }
    }
    return AMS_OK;
}

ams_status ams_kind_find(Job *job, const Action *action, const char *name, const Kind **kind) {
    Names names = {.arena = &job->scratch};
    for (size_t i = 0; (*kind = kind_at(action, i)); i++) {
        if (ams_same_name((*kind)->name, name)) {
            return AMS_OK;
        }
        add_name(&names, (*kind)->name);
    }
    return AMS_FAIL(job, AMS_ERROR_OPTION, "unknown kind '%s' (the kinds are %s)%s", name,
                    ams_join(&job->scratch, names.items, names.count),
                    ams_did_you_mean(&job->scratch, name, names.items, names.count));
}

const char *ams_option_range(Arena *arena, const OptionSpec *spec) {
    const char **choices = NULL;
    switch (spec->type) {
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        return ams_format(arena, "%s from %s to %s",
                          spec->type == OPTION_INTEGER ? "an integer" : "a number",
                          ams_number_exact(spec->low).text, ams_number_exact(spec->high).text);
    case OPTION_SWITCH:
        return "on or off";
    case OPTION_CHOICE: {
        size_t count = ams_split(arena, spec->choices, ' ', &choices);
        return ams_format(arena, "one of %s", ams_join(arena, choices, count));
    }
    case OPTION_TEXT:
        return "text";
    default:
        return "a table";
    }
}

/* Each reader turns value->text into value->number, and says whether the spec allows it. */

static bool read_number(ConfigValue *value) {
    const OptionSpec *spec = value->spec;
    return ams_number_parse(value->text, &value->number) && value->number >= spec->low &&
           value->number <= spec->high &&
           (spec->type == OPTION_NUMBER || value->number == floor(value->number));
}

static bool read_switch(ConfigValue *value) {
    static const char *const WORDS[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < AMS_LENGTH(WORDS); i++) {
        if (ams_same_name(value->text, WORDS[i])) {
            value->number = (double)(i % 2);
            value->text = WORDS[i % 2];
            return true;
        }
    }
    return false;
}

static bool read_choice(Arena *arena, ConfigValue *value) {
    const char **choices = NULL;
    size_t count = ams_split(arena, value->spec->choices, ' ', &choices);
    for (size_t i = 0; i < count; i++) {
        if (ams_same_name(value->text, choices[i])) {
            value->number = (double)i;
            value->text = choices[i];
            return true;
        }
    }
    return false;
}

static bool read_value(Arena *arena, ConfigValue *value) {
    switch (value->spec->type) {
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        return read_number(value);
    case OPTION_SWITCH:
        return read_switch(value);
    case OPTION_CHOICE:
        return read_choice(arena, value);
    default:
        return value->spec->type == OPTION_TEXT;
    }
}

static ams_status take_value(Job *job, const OptionSpec *spec, const Option *given,
                             ConfigValue *value) {
    Arena *arena = &job->scratch;
    *value = (ConfigValue){.spec = spec, .given = given, .number = NAN, .text = spec->preset};
    if (given && given->table) {
        value->table = given->table;
        if (spec->type != OPTION_TABLE) {
            return AMS_FAIL(job, AMS_ERROR_OPTION, "option '%s' must be %s, not a table",
                            spec->name, ams_option_range(arena, spec));
        }
        return AMS_OK;
    }
    if (given) {
        value->text =
            given->text ? given->text : ams_copy_text(arena, ams_number_exact(given->number).text);
    }
    if (value->text && !read_value(arena, value)) {
        return AMS_FAIL(job, AMS_ERROR_OPTION, "option '%s' must be %s, not '%s'", spec->name,
                        ams_option_range(arena, spec), value->text);
    }
    return AMS_OK;
}

static ams_status take_tables(Job *job, const OptionSpec *const *tables, const ams_options *options,
                              Config *config) {
    for (; tables && *tables; tables++) {
        for (const OptionSpec *spec = *tables; spec->name; spec++) {
            config->values = AMS_GROW(&job->scratch, config->values, config->count, ConfigValue);
            AMS_TRY(ams_arena_status(&job->scratch));
            const Option *given = ams_options_get(options, spec->name);
            AMS_TRY(take_value(job, spec, given, &config->values[config->count++]));
        }
    }
    return ams_arena_status(&job->scratch);
}

ams_status ams_config_take(Job *job, const Action *action, const Kind *kind,
                           const ams_options *options, Config *config) {
    *config = (Config){0};
    AMS_TRY(take_tables(job, AMS_OPTION_TABLES(ams_common_options), options, config));
    AMS_TRY(take_tables(job, action->options, options, config));
    return take_tables(job, kind ? kind->options : NULL, options, config);
}

ams_status ams_config_resolve(Job *job, const Action *action, const Kind *kind,
                              const ams_options *options, Config *config) {
    AMS_TRY(ams_config_check(job, action, &kind, kind ? 1 : 0, options));
    return ams_config_take(job, action, kind, options, config);
}

ams_status ams_config_set(Job *job, Config *config, const char *name, const char *text) {
    for (size_t i = 0; i < config->count; i++) {
        if (strcmp(config->values[i].spec->name, name) == 0) {
            return take_value(job, config->values[i].spec, &(Option){.text = text},
                              &config->values[i]);
        }
    }
    return AMS_OK;
}

static ConfigValue value_of(const Config *config, const char *name) {
    for (size_t i = 0; i < config->count; i++) {
        if (strcmp(config->values[i].spec->name, name) == 0) {
            return config->values[i];
        }
    }
    return (ConfigValue){.number = NAN};
}

bool ams_config_given(const Config *config, const char *name) {
    return value_of(config, name).given;
}

double ams_config_number(const Config *config, const char *name) {
    return value_of(config, name).number;
}

size_t ams_config_size(const Config *config, const char *name) {
    double number = ams_config_number(config, name);
    return number > 0 ? (size_t)number : 0;
}

bool ams_config_switch(const Config *config, const char *name) {
    return ams_config_number(config, name) == 1;
}

const char *ams_config_text(const Config *config, const char *name) {
    return value_of(config, name).text;
}

bool ams_config_is(const Config *config, const char *name, const char *choice) {
    const char *text = ams_config_text(config, name);
    return text && strcmp(text, choice) == 0;
}

const ams_table *ams_config_table(const Config *config, const char *name) {
    return value_of(config, name).table;
}

uint64_t ams_config_seed(const Config *config) {
    return (uint64_t)ams_config_number(config, "seed");
}
