/* Users' text, made safe for HTML and SVG, and fitted to the room that there is. */
#ifndef AMS_REPORT_MARKUP_H
#define AMS_REPORT_MARKUP_H

#include "base/text.h"

/* Sizes are in CSS pixels. The text's width fits an A4 page, or a journal's two columns. */
enum { AMS_PAGE_WIDTH = 680, AMS_FONT_SIZE = 11, AMS_LINE_HEIGHT = 14, AMS_MOST_LINES = 3 };

/* Safe between tags and in a quoted attribute, whatever the bytes. */
const char *ams_escape(Arena *arena, const char *text);

/* An estimate for a sans-serif font of AMS_FONT_SIZE, on the wide side. */
double ams_text_width(const char *text);

/* Cuts the middle out of a text that is too wide, since a name's unit is at its end. */
const char *ams_elide(Arena *arena, const char *text, double width);

/* Where the first line ends: after a space or an underscore, unless that would leave it mostly
 * empty. The width must hold any one character. */
const char *ams_line_end(const char *text, double width);

typedef struct {
    const char *items[AMS_MOST_LINES];
    size_t count;
} Lines;

/* Breaks a text into lines, and elides the last. NULL has none. */
Lines ams_wrap(Arena *arena, const char *text, double width);

#endif
