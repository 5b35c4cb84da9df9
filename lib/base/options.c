#include "base/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 1000, MOST_BYTES = 100000 };

static const char SPACES[] = " \t\r\n";

ams_options *ams_options_create(void) {
    return calloc(1, sizeof(ams_options));
}

void ams_options_free(ams_options *options) {
    if (!options) {
        return;
    }
    for (size_t i = 0; i < options->count; i++) {
        ams_table_free(options->items[i].table);
    }
    ams_arena_free(&options->arena);
    free(options);
}

const Option *ams_options_get(const ams_options *options, const char *name) {
    for (size_t i = 0; options && i < options->count; i++) {
        if (strcmp(options->items[i].name, name) == 0) {
            return &options->items[i];
        }
    }
    return NULL;
}

const char *ams_option_name(Arena *arena, const char *name) {
    char *copy = AMS_COPY(arena, name, strlen(name) + 1, char);
    for (char *letter = copy; letter && *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : tolower((unsigned char)*letter));
    }
    return copy ? copy : "";
}

ams_status ams_options_put(ams_options *options, const Option *option) {
    Arena *arena = &options->arena;
    arena->failed = false; /* an earlier failure changed nothing */
    Option copy = {.name = ams_option_name(arena, option->name),
                   .number = option->number,
                   .text = option->text ? ams_copy_text(arena, option->text) : NULL};
    Option *items = AMS_GROW(arena, options->items, options->count, Option);
    AMS_TRY(ams_arena_status(arena));
    options->items = items;
    if (option->table) {
        copy.table = ams_table_copy(option->table);
        AMS_TRY(ams_table_status(copy.table));
    }
    const Option *earlier = ams_options_get(options, copy.name);
    size_t place = earlier ? (size_t)(earlier - items) : options->count++;
    ams_table_free(earlier ? earlier->table : NULL);
    items[place] = copy;
    return AMS_OK;
}

static ams_status require_utf8(Job *job, const char *text) {
    return ams_is_utf8(text)
               ? AMS_OK
               : AMS_FAIL(job, AMS_ERROR_OPTION, "an option's name and value must be UTF-8 text");
}

static ams_status set(Job *job, ams_options *options, Option option) {
    const char *text = option.text ? option.text : "";
    AMS_TRY(require_utf8(job, option.name));
    AMS_TRY(require_utf8(job, text));
    if (strlen(option.name) + strlen(text) > MOST_BYTES) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "an option is longer than the limit of %d bytes; shorten option '%s'",
                        MOST_BYTES, option.name);
    }
    if (options->count == MOST_OPTIONS) {
        return AMS_FAIL(
            job, AMS_ERROR_OPTION,
            "there are more than the limit of %d options; give only those of the action",
            MOST_OPTIONS);
    }
    return ams_options_put(options, &option);
}

/* Reads one name=value from *text, and moves past it. */
static ams_status parse_pair(Job *job, const char **text, ams_options *options) {
    const char *name = *text;
    size_t name_length = strcspn(name, "= \t\r\n");
    if (name_length == 0 || name[name_length] != '=') {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "expected name=value at \"%s\"; a value with spaces goes in quotes", name);
    }
    const char *value = name + name_length + 1;
    size_t value_length = strcspn(value, SPACES);
    *text = value + value_length;
    if (*value == '"' || *value == '\'') {
        const char *close = strchr(value + 1, *value);
        if (!close) {
            return AMS_FAIL(job, AMS_ERROR_OPTION, "the quote is not closed in \"%s\"", name);
        }
        value++;
        value_length = (size_t)(close - value);
        *text = close + 1;
    }
    Text copy = {.arena = &job->scratch};
    ams_text_append(&copy, value, value_length);
    Option option = {.name = ams_copy_trimmed(&job->scratch, name, name_length),
                     .text = ams_text_string(&copy)};
    return set(job, options, option);
}

static ams_status parse(Job *job, const char *text, ams_options *options) {
    AMS_TRY(require_utf8(job, text));
    for (text += strspn(text, SPACES); *text; text += strspn(text, SPACES)) {
        AMS_TRY(parse_pair(job, &text, options));
    }
    return AMS_OK;
}

ams_status ams_options_new(ams_context *ctx, const char *text, ams_options **options) {
    ams_clear_output(options);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, options));
    ams_options *made = ams_options_create();
    ams_status status =
        ams_job_end(&job, made ? parse(&job, text ? text : "", made) : AMS_ERROR_MEMORY);
    if (status == AMS_OK) {
        *options = made;
    } else {
        ams_options_free(made);
    }
    return status;
}

ams_status ams_options_set_number(ams_context *ctx, ams_options *options, const char *name,
                                  double value) {
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, options, name));
    return ams_job_end(&job, set(&job, options, (Option){.name = name, .number = value}));
}

ams_status ams_options_set_text(ams_context *ctx, ams_options *options, const char *name,
                                const char *value) {
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, options, name, value));
    return ams_job_end(&job, set(&job, options, (Option){.name = name, .text = value}));
}

ams_status ams_options_set_table(ams_context *ctx, ams_options *options, const char *name,
                                 const ams_table *value) {
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, options, name, value));
    Option option = {.name = name, .table = (ams_table *)value}; /* only read, to be copied */
    return ams_job_end(&job, set(&job, options, option));
}
