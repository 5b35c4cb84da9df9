/* Options are declared once, in tables. The same declaration checks a caller's values, supplies
 * the defaults, and is what ams_describe() and every binding's help show. */
#ifndef AMS_BASE_CONFIG_H
#define AMS_BASE_CONFIG_H

#include "base/options.h"

#include <stdint.h>

typedef enum {
    OPTION_INTEGER,
    OPTION_NUMBER,
    OPTION_SWITCH,
    OPTION_CHOICE,
    OPTION_TEXT,
    OPTION_TABLE
} OptionType;

/* A table of these ends with {0}. */
typedef struct {
    const char *name;
    OptionType type;
    const char *preset; /* the default, as text; NULL leaves the option unset */
    const char *help;
    double low, high;    /* inclusive, for integers and numbers */
    const char *choices; /* space-separated */
    const char *tuning;  /* what a search may try, in the syntax of the option `ranges` */
} OptionSpec;

/* The head of every kind's descriptor, whether of a model or a design. */
typedef struct {
    const char *name;
    const char *summary;
    const OptionSpec *const *options; /* tables, ending with NULL */
} Kind;

/* What one public function takes. Every action also takes `seed`. */
typedef struct {
    const char *name;
    const char *summary;
    const OptionSpec *const *options;     /* tables, ending with NULL */
    const Kind *(*kind_at)(size_t index); /* its registry, which ends with NULL; or no function */
} Action;

#define AMS_OPTION_TABLES(...) ((const OptionSpec *const[]){__VA_ARGS__, NULL})

extern const OptionSpec ams_common_options[];

typedef struct {
    const OptionSpec *spec;
    bool given;
    double number;    /* also a switch's 0 or 1, and a choice's index */
    const char *text; /* every type but a table has one, unless it is unset */
    const ams_table *table;
} ConfigValue;

/* Checked values for every option of an action and a kind. Tables are lent by the options. */
typedef struct {
    ConfigValue *values;
    size_t count;
} Config;

/* Refuses any option that neither the action nor one of the kinds takes. */
ams_status ams_config_check(Job *job, const Action *action, const Kind *const *kinds,
                            size_t kind_count, const ams_options *options);

/* Takes the values that the action and the kind (or NULL) declare, and ignores the rest. */
ams_status ams_config_take(Job *job, const Action *action, const Kind *kind,
                           const ams_options *options, Config *config);

/* Both of those: what most public functions start with. */
ams_status ams_config_resolve(Job *job, const Action *action, const Kind *kind,
                              const ams_options *options, Config *config);

/* Looks a kind up in the action's registry. */
ams_status ams_kind_find(Job *job, const Action *action, const char *name, const Kind **kind);

/* The kind's own option of this name, or NULL. */
const OptionSpec *ams_kind_option(const Kind *kind, const char *name);

/* Checks and sets one of the config's options, borrowing the text. */
ams_status ams_config_set(Job *job, Config *config, const char *name, const char *text);

/* Whether the action, or any kind of it, takes this option. */
bool ams_action_takes(const Action *action, const char *name);

/* The error for an option that none of the actions takes, with the nearest name. */
ams_status ams_refuse_option(Job *job, const char *name, const Action *const *actions,
                             size_t count);

/* "an integer from 1 to 100", for errors and help. */
const char *ams_option_range(Arena *arena, const OptionSpec *spec);

/* An unset number is NaN, and unset text or table NULL. */
bool ams_config_given(const Config *config, const char *name);
double ams_config_number(const Config *config, const char *name);
size_t ams_config_size(const Config *config,
                       const char *name); /* or a choice's index; unset is 0 */
bool ams_config_switch(const Config *config, const char *name);
const char *ams_config_text(const Config *config, const char *name);
bool ams_config_is(const Config *config, const char *name, const char *choice);
const ams_table *ams_config_table(const Config *config, const char *name);
uint64_t ams_config_seed(const Config *config);

#endif
