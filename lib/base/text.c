#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_JOINED = 60, MOST_LISTED = 10, LONGEST_COMPARED = 96 };

static bool reserve(Text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (needed <= text->capacity) {
        return true;
    }
    size_t capacity = text->capacity ? 2 * needed : needed;
    char *data = AMS_NEW(text->arena, capacity, char);
    if (!data) {
        return false;
    }
    if (text->length > 0) {
        memcpy(data, text->data, text->length);
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void ams_text_append(Text *text, const char *bytes, size_t length) {
    if (reserve(text, length)) {
        memcpy(text->data + text->length, bytes, length);
        text->length += length;
        text->data[text->length] = '\0';
    }
}

void ams_text_vadd(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0 && reserve(text, (size_t)length)) {
        vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
    va_end(again);
}

void ams_text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ams_text_vadd(text, format, arguments);
    va_end(arguments);
}

void ams_text_add_item(Text *text, const char *separator, const char *format, ...) {
    if (text->length > 0) {
        ams_text_append(text, separator, strlen(separator));
    }
    va_list arguments;
    va_start(arguments, format);
    ams_text_vadd(text, format, arguments);
    va_end(arguments);
}

const char *ams_text_string(const Text *text) {
    return text->data ? text->data : "";
}

ams_status ams_text_export(const Text *text, char **copy) {
    *copy = text->arena->failed ? NULL : strdup(ams_text_string(text));
    return *copy ? AMS_OK : AMS_ERROR_MEMORY;
}

void ams_text_free(char *text) {
    free(text);
}

const char *ams_format(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    ams_text_vadd(&text, format, arguments);
    va_end(arguments);
    return ams_text_string(&text);
}

const char *ams_copy_text(Arena *arena, const char *text) {
    const char *copy = AMS_COPY(arena, text, strlen(text) + 1, char);
    return copy ? copy : "";
}

const char *ams_copy_trimmed(Arena *arena, const char *text, size_t length) {
    while (length > 0 && isspace((unsigned char)text[0])) {
        text++;
        length--;
    }
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    Text copy = {.arena = arena};
    ams_text_append(&copy, text, length);
    return ams_text_string(&copy);
}

const char *ams_join(Arena *arena, const char *const *items, size_t count) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < count && i < MOST_JOINED; i++) {
        ams_text_add(&text, "%s%s", i ? ", " : "", items[i]);
    }
    if (count > MOST_JOINED) {
        ams_text_add(&text, " and %zu more", count - MOST_JOINED);
    }
    return ams_text_string(&text);
}

size_t ams_split(Arena *arena, const char *text, char separator, const char ***pieces) {
    size_t count = 0;
    *pieces = NULL;
    while (*text) {
        size_t length = 0;
        for (bool quoted = false; text[length] && (quoted || text[length] != separator); length++) {
            quoted ^= text[length] == '`';
        }
        const char *piece = ams_copy_trimmed(arena, text, length);
        text += length + (text[length] != '\0');
        if (*piece) {
            *pieces = AMS_GROW(arena, *pieces, count, const char *);
            if (!*pieces) {
                return 0;
            }
            (*pieces)[count++] = piece;
        }
    }
    return count;
}

/* 0 bytes if the text does not start with a character. The library stops at the closing zero. */
static size_t decode(const char *text, utf8proc_int32_t *code) {
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code);
    return size > 0 ? (size_t)size : 0;
}

unsigned ams_next_character(const char **text) {
    utf8proc_int32_t code = (unsigned char)**text;
    size_t size = code < 0x80 ? 1 : decode(*text, &code);
    *text += size > 0 ? size : 1;
    return size > 0 ? (unsigned)code : 0xFFFD;
}

/* One letter case, and one dash. Going by way of the capital also joins the two signs for mu. */
static unsigned fold(unsigned code) {
    utf8proc_int32_t character = (utf8proc_int32_t)code;
    if (code < 0x80) {
        return (unsigned)tolower(character);
    }
    if (code == 0x2212 || utf8proc_category(character) == UTF8PROC_CATEGORY_PD) {
        return '-';
    }
    return (unsigned)utf8proc_tolower(utf8proc_toupper(character));
}

/* The next character as names are compared; 0 at `end`, or at a full stop just before it. */
static unsigned next_folded(const char **text, const char *start, const char *end) {
    if (*text == end || (**text == '.' && *text + 1 == end && *text > start)) {
        return 0;
    }
    size_t spaces = **text == '_' || isspace((unsigned char)**text) ? strspn(*text, " \t\n_") : 0;
    *text += spaces;
    return spaces > 0 ? ' ' : fold(ams_next_character(text));
}

static bool same_span(const char *a, size_t a_length, const char *b, size_t b_length) {
    const char *next_a = a;
    const char *next_b = b;
    for (;;) {
        unsigned code = next_folded(&next_a, a, a + a_length);
        if (code != next_folded(&next_b, b, b + b_length)) {
            return false;
        }
        if (code == 0) {
            return true;
        }
    }
}

bool ams_same_name(const char *a, const char *b) {
    return same_span(a, strlen(a), b, strlen(b));
}

bool ams_is_one_of(const char *name, const char *choices) {
    size_t name_length = strlen(name);
    unsigned char first = (unsigned char)tolower((unsigned char)*name);
    while (*choices) {
        const char *bar = strchr(choices, '|');
        const char *end = bar ? bar : choices + strlen(choices);
        if ((first >= 0x80 || first == (unsigned char)*choices) &&
            same_span(name, name_length, choices, (size_t)(end - choices))) {
            return true;
        }
        choices = end + (*end != '\0');
    }
    return false;
}

void ams_listed_add(Listed *listed, size_t number) {
    if (listed->count++ < MOST_LISTED) {
        ams_text_add_item(&listed->text, ", ", "%zu", number);
    }
}

const char *ams_listed_text(const Listed *listed, const char *noun) {
    return ams_format(listed->text.arena, "%s%s %s%s", noun, ams_plural(listed->count),
                      ams_text_string(&listed->text), listed->count > MOST_LISTED ? ", ..." : "");
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein distance, ignoring letter case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_COMPARED);
    size_t b_length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            bool differs = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            size_t best = least(diagonal + differs, least(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[b_length];
}

const char *ams_did_you_mean(Arena *arena, const char *name, const char *const *candidates,
                             size_t count) {
    size_t length = strlen(name);
    size_t farthest = 1 + length / 3;
    const char *nearest = NULL;
    size_t nearest_distance = farthest + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(name, candidates[i]);
        if (length >= 3 && strstr(candidates[i], name)) { /* "uts" for "uts_mpa" */
            distance = least(distance, farthest);
        }
        if (distance < nearest_distance) {
            nearest = candidates[i];
            nearest_distance = distance;
        }
    }
    return nearest ? ams_format(arena, "; did you mean '%s'?", nearest) : "";
}

bool ams_is_utf8(const char *text) {
    utf8proc_int32_t code = 0;
    for (size_t size = 1; *text && size > 0; text += size) {
        size = decode(text, &code);
    }
    return !*text;
}

const char *ams_plural(size_t count) {
    return count == 1 ? "" : "s";
}
