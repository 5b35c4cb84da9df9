#include "report/markup.h"

#include <string.h>

enum { REPLACEMENT = 0xFFFD };

static const char ELLIPSIS[] = "…";

/* Like ams_next_character(), for bytes that may not be UTF-8, such as a file's name. */
static unsigned take_character(const char **text) {
    unsigned char lead = (unsigned char)**text;
    size_t length = 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    char bytes[5] = "";
    memcpy(bytes, *text, strnlen(*text, length));
    if (!ams_is_utf8(bytes)) {
        ++*text;
        return REPLACEMENT;
    }
    return ams_next_character(text);
}

/* XML forbids most of these, and the others would reverse the text around them. */
static bool is_control(unsigned code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x202A && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

const char *ams_escape(Arena *arena, const char *text) {
    Text out = {.arena = arena};
    while (*text) {
        const char *start = text;
        unsigned code = take_character(&text);
        if (is_control(code)) {
            ams_text_append(&out, " ", 1);
        } else if (code >= REPLACEMENT && code <= 0xFFFF) {
            ams_text_add(&out, "&#%d;", REPLACEMENT);
        } else if (strchr("&<>\"'", *start)) {
            ams_text_add(&out, "&#%u;", code);
        } else {
            ams_text_append(&out, start, (size_t)(text - start));
        }
    }
    return ams_text_string(&out);
}

static double ascii_ems(int code) {
    if (strchr(" !'(),-./:;I[]fijlrt|", code)) {
        return 0.33;
    }
    if (strchr("%@MWmw", code)) {
        return 0.95;
    }
    return (code >= 'A' && code <= 'Z') || code == '&' ? 0.75 : 0.57;
}

static double character_width(unsigned code) {
    static const struct {
        unsigned end;
        double ems;
    } BLOCKS[] = {
        {0x300, 0.68},   /* Latin */
        {0x370, 0},      /* combining accents */
        {0x1100, 0.7},   /* Greek, Cyrillic and the other alphabets */
        {0x2212, 1},     /* punctuation */
        {0x2213, 0.6},   /* the minus sign */
        {0x1F000, 1.02}, /* Chinese, Japanese and Korean */
        {0x110000, 1.3}, /* emoji */
    };
    size_t block = 0;
    while (code >= BLOCKS[block].end) {
        block++;
    }
    return AMS_FONT_SIZE * (code < 0x80 ? ascii_ems((int)code) : BLOCKS[block].ems);
}

double ams_text_width(const char *text) {
    double width = 0;
    while (*text) {
        width += character_width(take_character(&text));
    }
    return width;
}

/* The end of the longest start of `text` that fits. */
static const char *end_of_fit(const char *text, double width) {
    for (const char *next = text; *next; text = next) {
        width -= character_width(take_character(&next));
        if (width < 0) {
            break;
        }
    }
    return text;
}

const char *ams_elide(Arena *arena, const char *text, double width) {
    double whole = ams_text_width(text);
    if (whole <= width) {
        return text;
    }
    double half = (width - ams_text_width(ELLIPSIS)) / 2;
    const char *tail = end_of_fit(text, whole - half);
    if (*tail) {
        take_character(&tail);
    }
    return ams_format(arena, "%.*s%s%s", (int)(end_of_fit(text, half) - text), text, ELLIPSIS,
                      tail);
}

const char *ams_line_end(const char *text, double width) {
    const char *end = end_of_fit(text, width);
    for (const char *place = end; *end && place > text + (end - text) / 3; place--) {
        if (strchr(" _", place[-1])) {
            return place;
        }
    }
    return end;
}

Lines ams_wrap(Arena *arena, const char *text, double width) {
    Lines lines = {0};
    while (text && *text && lines.count + 1 < AMS_MOST_LINES) {
        const char *end = ams_line_end(text, width);
        lines.items[lines.count++] = ams_format(arena, "%.*s", (int)(end - text), text);
        text = end;
    }
    if (text && *text) {
        lines.items[lines.count++] = ams_elide(arena, text, width);
    }
    return lines;
}
