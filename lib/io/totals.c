/* A row is a summary by its label or by its arithmetic. Some labels, such as "max", may also be a
 * factor's level, so they need more evidence. */
#include "io/totals.h"

#include "io/cell.h"
#include "stats/moments.h"

#include <math.h>
#include <string.h>

static const char SURE_WORDS[] =
    "total|totals|subtotal|sum|mean|means|avg|averages|median|stdev|stddev|st.dev|std.dev|"
    "deviation|variance|summe|gesamt|mittelwert|standardabweichung|moyenne|somme|promedio|suma|"
    "totale|totaal|średnia|итого|среднее|合计|平均|σ|∑";
static const char LIKELY_WORDS[] =
    "average|media|min|max|minimum|maximum|range|count|sd|s.d|std|cv|cov|overall";

enum { FEWEST_SUMMED = 3, MOST_LABEL_WORDS = 5, LONGEST_WORD = 32 };

typedef enum { LABEL_PLAIN, LABEL_LIKELY, LABEL_SURE } Label;

/* Of a short phrase. "Grand total:" and "Std. dev. (MPa)" are sure; "total failure" is not. */
static Label classify(const char *text) {
    Label label = LABEL_PLAIN;
    bool has_other_words = false;
    for (size_t words = 0; *text && *text != '('; words++) {
        char word[LONGEST_WORD] = "";
        size_t length = strcspn(text, " :(");
        if (length >= sizeof word || words == MOST_LABEL_WORDS) {
            return LABEL_PLAIN;
        }
        memcpy(word, text, length);
        if (ams_is_one_of(word, SURE_WORDS) || (label && ams_is_one_of(word, "dev"))) {
            label = LABEL_SURE;
        } else if (ams_is_one_of(word, LIKELY_WORDS)) {
            label = label ? label : LABEL_LIKELY;
        } else {
            has_other_words |= !ams_is_one_of(word, "grand|standard|st|value|values|all");
        }
        text += length + strspn(text + length, " :");
    }
    return label && has_other_words ? LABEL_LIKELY : label;
}

typedef struct {
    Label label;
    size_t column;
} Caption;

/* A caption is sure only at the start of a row; further on, it could be a note or a level. */
static Caption caption_of(const GridRow *row) {
    size_t numbers = 0;
    for (size_t j = 0; j < row->count; j++) {
        const char *cell = row->cells[j];
        if (ams_is_numeral(cell)) {
            numbers++;
            continue;
        }
        Label label = classify(cell);
        if (label) {
            return (Caption){numbers > 0 || j > 1 || row->count == 1 ? LABEL_LIKELY : label, j};
        }
    }
    return (Caption){0};
}

/* The rows of data so far, and those since the last summary. */
typedef struct {
    Grid *body;
    Notation notation;
    size_t kept;
    size_t summed; /* how many of the kept rows the moments hold; they are added on demand */
    size_t group_start;
    Moments *all, *group;
    bool *has_level; /* for each column, whether a likely word has been taken as a level */
} Ledger;

static void catch_up(Ledger *ledger) {
    for (; ledger->summed < ledger->kept; ledger->summed++) {
        const GridRow *row = &ledger->body->rows[ledger->summed];
        if (ledger->summed == ledger->group_start) {
            memset(ledger->group, 0, ledger->body->width * sizeof *ledger->group);
        }
        for (size_t j = 0; j < row->count; j++) {
            double value = ams_numeral_value(row->cells[j], ledger->notation);
            ams_moments_add(&ledger->all[j], value);
            ams_moments_add(&ledger->group[j], value);
        }
    }
}

static double sum_of(const Moments *moments) {
    return moments->mean * (double)moments->count;
}

static double lowest_of(const Moments *moments) {
    return moments->low;
}

static double highest_of(const Moments *moments) {
    return moments->high;
}

typedef double (*Statistic)(const Moments *moments);

/* The number of figures in the row, if each is this statistic as far as it is written; else 0. */
static size_t matches(const Ledger *ledger, const GridRow *row, const Moments *columns,
                      Statistic statistic) {
    size_t figures = 0;
    for (size_t j = 0; j < row->count; j++) {
        double value = ams_numeral_value(row->cells[j], ledger->notation);
        const char *mark = strpbrk(row->cells[j], ".,");
        double rounding = 0.51 * pow(10, mark ? -(double)strlen(mark + 1) : 0);
        if (isnan(value)) {
            continue;
        }
        if (columns[j].count < 2 ||
            fabs(statistic(&columns[j]) - value) > rounding + 1e-9 * fabs(value)) {
            return 0;
        }
        figures += columns[j].low < columns[j].high;
    }
    return figures;
}

static bool adds_up(const Ledger *ledger, const GridRow *row, const char *caption) {
    static const struct {
        const char *stem;
        Statistic statistic;
    } NAMED[] = {{"min", lowest_of},     {"max", highest_of},    {"tot", sum_of},
                 {"sum", sum_of},        {"sd", ams_moments_sd}, {"std", ams_moments_sd},
                 {"dev", ams_moments_sd}};
    Statistic statistic = ams_moments_mean;
    for (size_t k = 0; k < AMS_LENGTH(NAMED); k++) {
        statistic = strcasestr(caption, NAMED[k].stem) ? NAMED[k].statistic : statistic;
    }
    return matches(ledger, row, ledger->all, statistic) > 0 ||
           matches(ledger, row, ledger->group, statistic) > 0;
}

/* Whether a caption that could be a level is not one.  */
static bool is_confirmed(Ledger *ledger, const GridRow *row, bool is_last, size_t column) {
    const char *caption = row->cells[column];
    if (ledger->has_level[column] || ledger->kept < 2 ||
        (!is_last && ams_same_name(caption, ams_grid_cell(row + 1, column)))) {
        return false;
    }
    catch_up(ledger);
    bool beside_summary = ledger->group_start == ledger->kept ||
                          (!is_last && caption_of(row + 1).label == LABEL_SURE);
    bool among_numbers = ledger->all[column].count == ledger->kept && ledger->kept > FEWEST_SUMMED;
    bool is_footer = (row->after_gap || (is_last && ledger->kept > 2 * (size_t)FEWEST_SUMMED)) &&
                     ams_grid_filled(row) > 1;
    return beside_summary || ((among_numbers || is_footer) && column == 0) ||
           adds_up(ledger, row, caption);
}

/* A centre point is a row of means too, but has every cell, and no long decimals. */
static bool differs_in_form(const GridRow *row, const GridRow *above) {
    for (size_t j = 0; j < above->count; j++) {
        const char *cell = ams_grid_cell(row, j);
        bool was_number = ams_is_numeral(above->cells[j]);
        if ((*above->cells[j] && !*cell) ||
            (was_number && (!ams_is_numeral(cell) || strlen(cell) > strlen(above->cells[j]) + 3))) {
            return true;
        }
    }
    return row->after_gap;
}

static bool is_unlabelled_summary(Ledger *ledger, const GridRow *row) {
    if (ledger->kept <= FEWEST_SUMMED) {
        return false;
    }
    catch_up(ledger);
    const GridRow *above = &ledger->body->rows[ledger->kept - 1];
    return matches(ledger, row, ledger->all, sum_of) >= 2 ||
           (differs_in_form(row, above) &&
            matches(ledger, row, ledger->all, ams_moments_mean) >= 2);
}

static bool is_summary(Ledger *ledger, const GridRow *row, size_t rows_after) {

    Caption caption = caption_of(row);
    if (caption.label == LABEL_PLAIN) {
        return rows_after < 2 && is_unlabelled_summary(ledger, row);
    }
    if (caption.label == LABEL_SURE || is_confirmed(ledger, row, rows_after == 0, caption.column)) {
        return true;
    }
    ledger->has_level[caption.column] = true;
    return false;
}

ams_status ams_totals_remove(Job *job, Grid *body, Notation notation, Warnings *warnings) {
    Ledger ledger = {body, notation, .all = AMS_NEW(&job->scratch, body->width, Moments),
                     .group = AMS_NEW(&job->scratch, body->width, Moments),
                     .has_level = AMS_NEW(&job->scratch, body->width, bool)};
    Listed lines = {.text.arena = &job->scratch};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < body->count; i++) {
        const GridRow *row = &body->rows[i];
        if (is_summary(&ledger, row, body->count - i - 1)) {
            ams_listed_add(&lines, row->line);
            catch_up(&ledger);
            ledger.group_start = ledger.kept;
        } else {
            body->rows[ledger.kept++] = *row;
        }
        AMS_TRY(ams_job_poll(job));
    }
    body->count = ledger.kept;
    if (lines.count > 0) {
        ams_warn(warnings, "summary_rows",
                 "%s, %s: left out as a total, mean or other summary; if it is data, set option "
                 "'summary_rows' to keep",
                 body->source, ams_listed_text(&lines, "line"));
    }
    return AMS_OK;
}
