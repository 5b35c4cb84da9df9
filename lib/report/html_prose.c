#include "report/html.h"

void ams_html_paragraphs(Text *out, Rows findings) {
    RowGroups topics = ams_rows_split(findings, ams_table_column_name(findings.table, 0));
    for (size_t t = 0; t < topics.count; t++) {
        ams_text_add(out, "<section%s><h2>%s</h2>\n<ul>\n", t == 0 ? " class=\"answer\"" : "",
                     ams_escape(out->arena, topics.items[t].key));
        for (size_t i = 0; i < topics.items[t].count; i++) {
            const char *finding =
                ams_rows_label(topics.items[t], i, ams_table_column_name(findings.table, 1));
            ams_text_add(out, "<li>%s</li>\n", ams_escape(out->arena, finding));
        }
        ams_text_add(out, "</ul></section>\n");
    }
}

void ams_html_warnings(Text *out, const ams_result *result) {
    for (size_t i = 0; i < result->warnings.count; i++) {
        ams_text_add(out, "<p class=\"warning\"><b>Warning:</b> %s.</p>\n",
                     ams_escape(out->arena, result->warnings.items[i].message));
    }
}

static const char *value_of(Rows method, const char *item) {
    return ams_rows_label(ams_rows_where(method, "item", item), 0, "value");
}

/* Adds the item between two phrases, if the table has it. */
static void add_item(Text *out, Rows method, const char *before, const char *item,
                     const char *after) {
    const char *value = value_of(method, item);
    if (*value) {
        ams_text_add(out, "%s%s%s", before, ams_escape(out->arena, value), after);
    }
}

void ams_html_method(Text *out, const ams_result *result) {
    Rows method = ams_rows_of(out->arena, result, "method");
    double level = NAN;
    ams_number_parse(value_of(method, "level"), &level);
    ams_text_add(out, "<p>Made by libamsurrogate %s", ams_version());
    add_item(out, method, ", with seed ", "seed", "");
    add_item(out, method, ", from data with the hash <code>", "data_hash", "</code>");
    ams_text_add(out, ".");
    add_item(out, method, " The model is of the kind ", "kind", ", fitted to every specimen.");
    add_item(out, method,
             " Its errors were measured on specimens left out of the fit: ", "validation", ".");
    if (!isnan(level)) {
        ams_text_add(out, " An interval is meant to hold %g%% of single new specimens.",
                     100 * level);
    }
    ams_text_add(out, " Tables are rounded. Where a chart's dots crowd, those that others would "
                      "hide are left out.</p>\n");
}
