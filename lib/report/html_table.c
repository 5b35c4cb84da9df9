/* A wide table must still print: a few rows are turned on their side, and more are cut into
 * blocks of columns. */
#include "report/html.h"

#include <string.h>

enum { MOST_ROWS = 500, MOST_TURNED = 5, PADDING = 12, WIDEST_CELL = 110, WIDEST_HEADING = 64 };

/* A column as it is shown, escaped: cells[0] is its name. */
typedef struct {
    const char **cells;
    double width;
    bool is_numeric, is_empty;
} Field;

typedef struct {
    Field *fields;
    size_t count;
    size_t rows;
} Listing;

static const char *cell_text(Arena *arena, const Column *column, size_t row) {
    bool is_label = column->label_count > 0 && column->texts[row];
    if (is_label || isnan(column->numbers[row])) {
        return is_label ? column->texts[row] : "";
    }
    return ams_copy_text(arena, ams_number_readable(column->numbers[row]).text);
}

static bool is_followed_by(Arena *arena, const ams_table *table, size_t j, size_t step,
                           const char *ending) {
    return ams_table_find_column(
               table, ams_format(arena, "%s%s", table->columns[j].name, ending)) == j + step;
}

/* How many of the next columns go in this one's cells: its interval's two, or its deviation. */
static size_t count_companions(Arena *arena, const ams_table *table, size_t j) {
    if (is_followed_by(arena, table, j, 1, "_lo") && is_followed_by(arena, table, j, 2, "_hi")) {
        return 2;
    }
    return is_followed_by(arena, table, j, 1, "_sd");
}

static const char *companion_text(Arena *arena, const Column *column, size_t companions,
                                  size_t row) {
    const char *first = companions > 0 ? cell_text(arena, column + 1, row) : "";
    if (!*first) {
        return "";
    }
    return companions == 1
               ? ams_format(arena, "± %s", first)
               : ams_format(arena, "%s to %s", first, cell_text(arena, column + 2, row));
}

/* Escapes a text, and lets it break within a word where it must to keep narrow; a heading also
 * after any underscore. Raises `width` to what it then needs. */
static const char *breakable(Arena *arena, const char *text, bool is_heading, double *width) {
    Text markup = {.arena = arena};
    while (*text) {
        size_t length =
            (size_t)(ams_line_end(text, is_heading ? WIDEST_HEADING : WIDEST_CELL) - text);
        length = is_heading ? ams_min_size(length, strcspn(text, "_") + 1) : length;
        const char *piece = ams_format(arena, "%.*s", (int)length, text);
        *width = fmax(*width, ams_text_width(piece));
        text += length;
        ams_text_add(&markup, "%s%s", ams_escape(arena, piece),
                     *text && text[-1] != ' ' ? "<wbr>" : "");
    }
    return ams_text_string(&markup);
}

static Field field_of(Arena *arena, const Column *column, size_t companions, size_t rows) {
    Field field = {AMS_NEW(arena, rows + 1, const char *), 0, column->label_count == 0, true};
    if (!field.cells) {
        return field;
    }
    field.cells[0] = breakable(arena, column->name, true, &field.width);
    for (size_t row = 0; row < rows; row++) {
        const char *cell = breakable(arena, cell_text(arena, column, row), false, &field.width);
        const char *small = companion_text(arena, column, companions, row);
        field.width = fmax(field.width, ams_text_width(small));
        field.is_empty &= !*cell && !*small;
        field.cells[row + 1] =
            *small ? ams_format(arena, "%s<small>%s</small>", cell, ams_escape(arena, small))
                   : cell;
    }
    field.width += PADDING;
    return field;
}

/* A run sheet keeps its empty columns, which are there to be filled in. */
static Listing list_table(Arena *arena, const ResultTable *entry) {
    const ams_table *table = entry->table;
    Listing listing = {AMS_NEW(arena, table->column_count, Field), 0,
                       ams_min_size(table->rows, MOST_ROWS)};
    bool keeps_empty = ams_is_one_of(entry->name, "runs|next_runs");
    for (size_t j = 0; listing.fields && j + entry->detail_columns < table->column_count; j++) {
        size_t companions = count_companions(arena, table, j);
        Field field = field_of(arena, &table->columns[j], companions, listing.rows);
        if (!field.is_empty || keeps_empty) {
            listing.fields[listing.count++] = field;
        }
        j += companions;
    }
    return listing;
}

static void add_cell(Text *out, const char *tag, bool is_numeric, const char *markup) {
    ams_text_add(out, "<%s%s>%s</%s>", tag, is_numeric ? " class=\"n\"" : "", markup, tag);
}

static const char *row_number(Arena *arena, size_t line) {
    return line == 0 ? "#" : ams_format(arena, "%zu", line);
}

static void add_block(Text *out, Listing block, bool is_numbered) {
    ams_text_add(out, "<table>");
    for (size_t line = 0; line <= block.rows; line++) {
        const char *tag = line == 0 ? "th" : "td";
        ams_text_add(out, "%s<tr>", line == 0 ? "<thead>" : "");
        if (is_numbered) {
            add_cell(out, tag, true, row_number(out->arena, line));
        }
        for (size_t j = 0; j < block.count; j++) {
            add_cell(out, tag, block.fields[j].is_numeric, block.fields[j].cells[line]);
        }
        ams_text_add(out, "</tr>%s\n", line == 0 ? "</thead>" : "");
    }
    ams_text_add(out, "</table>\n");
}

static void add_turned(Text *out, Listing listing) {
    ams_text_add(out, "<table><thead><tr>");
    for (size_t line = 0; line <= listing.rows; line++) {
        add_cell(out, "th", false, row_number(out->arena, line));
    }
    ams_text_add(out, "</tr></thead>\n");
    for (size_t j = 0; j < listing.count; j++) {
        ams_text_add(out, "<tr>");
        for (size_t line = 0; line <= listing.rows; line++) {
            add_cell(out, line == 0 ? "th" : "td", false, listing.fields[j].cells[line]);
        }
        ams_text_add(out, "</tr>\n");
    }
    ams_text_add(out, "</table>\n");
}

/* The columns from `first` on that fit in `room`; at least one. */
static Listing block_from(Listing listing, size_t first, double room) {
    Listing block = {listing.fields + first, 0, listing.rows};
    while (first + block.count < listing.count &&
           (block.count == 0 || block.fields[block.count].width <= room)) {
        room -= block.fields[block.count++].width;
    }
    return block;
}

static void add_listing(Text *out, Listing listing) {
    if (block_from(listing, 0, AMS_PAGE_WIDTH).count == listing.count) {
        add_block(out, listing, false);
    } else if (listing.rows <= MOST_TURNED) {
        add_turned(out, listing);
    } else {
        for (size_t first = 0; first < listing.count;) {
            Listing block = block_from(listing, first, AMS_PAGE_WIDTH - 2 * PADDING);
            add_block(out, block, true);
            first += block.count;
        }
    }
}

void ams_html_table(Text *out, const ResultTable *entry) {
    Listing listing = list_table(out->arena, entry);
    ams_text_add(out, "<p class=\"title\"><b>%s</b>: %s</p>\n", ams_escape(out->arena, entry->name),
                 ams_escape(out->arena, entry->title));
    if (listing.count == 0 || listing.rows == 0 || out->arena->failed) {
        ams_text_add(out, "<p>None.</p>\n");
        return;
    }
    add_listing(out, listing);
    if (listing.rows < entry->table->rows) {
        ams_text_add(
            out, "<p class=\"note\">The first %zu of %zu rows; the CSV form has them all.</p>\n",
            listing.rows, entry->table->rows);
    }
}
