/* A row that is out of form with its neighbours, and is their mean, deviation or sum, is no
 * specimen. Coarse figures can agree by accident, so such a row needs witnesses: the row beside it,
 * or others that are out of form in the same way. */
#include "io/table/totals.h"

#include "io/table/totals/scan.h"

#include <math.h>

static const double FORM_EVIDENCE[] = {
    [USUAL] = -5.5,    [ODD_SIZE] = -4.5, [LONGER] = -3,    [GAP] = -2.7,
    [ONE_MORE] = -4.2, [REMARK] = -2.7,   [NEW_LABEL] = -2, [NO_NUMBER] = -1};
enum { MOST_LEVELS = 20 };
static const double RECURS = 1.3; /* for each other row whose caption stands out as much */
static const double ALONE = -0.7; /* amid a table, summaries seldom come singly */
static const double SURE = 2;     /* and from 0 up to this, a row is in doubt */

/* Whether row k has the same caption, or the same gap, or like row i has only odd numbers. */
static bool is_like(const RowScan *scan, size_t i, size_t k) {
    const RowMark *mark = &scan->marks[i];
    const RowMark *other = &scan->marks[k];
    if (has_caption(mark)) {
        return ams_same_form(cell_at(scan, i, mark->column), cell_at(scan, k, mark->column));
    }
    if (mark->form == GAP) {
        return other->form == GAP && other->column == mark->column;
    }
    return k == i || (mark->form != USUAL && other->form != USUAL && other->form < GAP);
}

/* A row that stands out much more is no witness for its neighbour. */
static double testimony(const RowMark *witness, const RowMark *mark) {
    bool counts =
        witness->adds_up && witness->form != USUAL && witness->oddities <= mark->oddities + 1;
    return counts ? witness->evidence : 0;
}

/* By the row's form, the rows like it, and the better witness beside it. */
static RowVerdict verdict_of(const RowScan *scan, size_t i) {
    const RowMark *mark = &scan->marks[i];
    size_t reach = reach_of(scan, i);
    double evidence = FORM_EVIDENCE[mark->form];
    double oddities = fmax(mark->oddities, 1);
    int majority = 0;
    double best = 0;
    for (size_t k = ams_max_size(i, reach + 2) - reach;
         k < ams_min_size(i + reach, scan->body->count); k++) {
        const RowMark *other = &scan->marks[k];
        if (is_like(scan, i, k)) {
            best = fmax(best, other->evidence);
            majority += other->adds_up ? 1 : -1;
            oddities = other->adds_up ? fmax(oddities, other->oddities) : oddities;
            bool recurs = k != i && other->evidence > 0.3 && other->form >= NEW_LABEL &&
                          (other->form == NO_NUMBER || other->oddities + mark->oddities > 2);
            evidence += other->evidence + (recurs ? RECURS : 0);
        }
    }
    evidence += fmin(oddities - 1, 2);
    if (best == 0) { /* form alone decides nothing */
        return SPECIMEN;
    }
    if (majority <= 0 && mark->adds_up && !has_caption(mark) &&
        i + 2 >= scan->body->count) { /* a footer, in a common form */
        evidence = FORM_EVIDENCE[USUAL] + mark->evidence;
    } else if (majority <= 0) {
        return evidence >= 0 && (mark->form == NO_NUMBER || i + 1 == scan->body->count) ? IN_DOUBT
                                                                                        : SPECIMEN;
    }
    double witness = fmax(testimony(mark - 1, mark), testimony(mark + 1, mark));
    bool is_alone = majority == 1 && witness == 0 && i + 1 < scan->body->count;
    evidence += is_alone ? ALONE : witness;
    bool stands_out =
        mark->form != USUAL && (mark->adds_up || has_caption(mark) || mark->oddities > 1);
    return evidence >= SURE && stands_out ? SUMMARY : evidence >= 0 ? IN_DOUBT : SPECIMEN;
}

/* Beside a summary stand others, not all of which are computed here. */
static void spread(const RowMark *from, RowMark *to) {
    bool is_note = to->form == REMARK && to->oddities == 1 &&
                   (to < from || !to->adds_up || to[1].form != REMARK);
    if (from->verdict > to->verdict && has_caption(from) && has_caption(to) && !is_note &&
        from->column == to->column) {
        to->verdict = to->is_aside ? from->verdict : to > from ? IN_DOUBT : to->verdict;
    }
}

/* The cells from the top of a column to its first gap; 0 if one repeats, or more follow the gap. */
static size_t count_levels(const RowScan *scan, size_t j) {
    size_t count = 0;
    for (size_t i = 0; i < scan->body->count; i++) {
        const char *cell = cell_at(scan, i, j);
        for (size_t k = 0; *cell && k < i; k++) {
            if (k >= count || strcmp(cell, cell_at(scan, k, j)) == 0) {
                return 0;
            }
        }
        count += *cell != '\0';
    }
    return count;
}

/* Lists of levels side by side, which end where they will. Their steps often add up by chance. */
static bool is_sheet_of_levels(const RowScan *scan) {
    const Grid *body = scan->body;
    if (body->count > MOST_LEVELS || (body->count > 3 && counts_on(scan, 2, 0))) {
        return false;
    }
    size_t fewest = body->count;
    for (size_t j = 0; j < body->width; j++) {
        fewest = ams_min_size(fewest, count_levels(scan, j));
    }
    return fewest > 0 && fewest < body->count;
}

/* Whether only captions follow, and none of them is its own again. */
static bool ends_table(const RowScan *scan, size_t i) {
    size_t k = i + 1;
    while (k < scan->body->count && has_caption(&scan->marks[k]) && !is_like(scan, i, k)) {
        k++;
    }
    return k == scan->body->count;
}

static ams_status judge_rows(Job *job, const RowScan *scan) {
    RowMark *marks = scan->marks;
    bool may_be_levels = is_sheet_of_levels(scan);
    for (size_t i = 2; i < scan->body->count; i++) {
        if (may_be_levels ? marks[i].form == NO_NUMBER
                          : marks[i].evidence > MISMATCH || marks[i].form >= GAP) {
            marks[i].verdict = verdict_of(scan, i);
        }
        if (marks[i].verdict == SPECIMEN && marks[i].is_stale && ends_table(scan, i)) {
            marks[i].verdict = IN_DOUBT;
        }
        spread(&marks[i - 1], &marks[i]);
        if (marks[i].verdict == SUMMARY && marks[i].form >= NEW_LABEL && is_like(scan, i, 0)) {
            marks[0].verdict = SUMMARY; /* each stands above its group */
        }
        AMS_TRY(ams_job_poll(job));
    }
    for (size_t i = scan->body->count; i-- > 1;) {
        spread(&marks[i], &marks[i - 1]);
    }
    return AMS_OK;
}

/* Whether the column only lists levels, as those of a space do: a few in order, or even steps. */
static bool lists_levels(const RowScan *scan, size_t j) {
    double first = figure_at(scan, 0, j).value;
    double step = figure_at(scan, 1, j).value - first;
    for (size_t i = 1; i < scan->body->count; i++) {
        double value = figure_at(scan, i, j).value;
        bool goes_on = i < 4 ? value > figure_at(scan, i - 1, j).value
                             : fabs(value - first - (double)i * step) < 1e-9 * step;
        if (!goes_on && !isnan(value)) {
            return false;
        }
    }
    return true;
}

static bool has_few_levels(const RowScan *scan, size_t j) {
    double levels[8];
    size_t found = 0;
    size_t count = 0;
    for (size_t i = 0; i < scan->body->count && found < AMS_LENGTH(levels); i++) {
        size_t k = 0;
        levels[found] = figure_at(scan, i, j).value;
        while (k < found && levels[k] != levels[found]) {
            k++;
        }
        count += !isnan(levels[found]);
        found += k == found && !isnan(levels[found]);
    }
    return found < AMS_LENGTH(levels) && 2 * found <= count;
}

static ams_status read_figures(Job *job, const RowScan *scan, Notation notation) {
    const Grid *body = scan->body;
    for (size_t i = 0; i < body->count; i++) {
        for (size_t j = 0; j < body->width; j++) {
            scan->figures[i * body->width + j] = ams_cell_figure(cell_at(scan, i, j), notation);
        }
        AMS_TRY(ams_job_poll(job));
    }
    for (size_t j = 0; j < body->width; j++) {
        scan->columns[j].is_planned = has_few_levels(scan, j);
        scan->columns[j].is_listed = body->count > 2 && lists_levels(scan, j);
    }
    return AMS_OK;
}

/* After the first pass, the verdicts tell which of the rows that were set aside belong there. */
static ams_status mark_rows(Job *job, RowScan *scan, size_t *changes) {
    const Grid *body = scan->body;
    for (size_t i = 0; i < body->count; i++) {
        RowMark *mark = &scan->marks[i];
        RowMark before = *mark;
        *mark = i >= 2 ? ams_row_form(scan, i) : *mark;
        bool is_last = i >= 2 && i + 1 == body->count; /* which may be a summary, even in form */
        if (mark->form != USUAL || is_last) {
            ams_row_weigh(scan, i);
            mark->is_aside = mark->adds_up || mark->form == NO_NUMBER ||
                             (mark->form == NEW_LABEL && mark[-1].is_aside);
        }
        mark->is_cleared = before.is_cleared || (before.is_aside && before.verdict == SPECIMEN);
        mark->is_aside = before.verdict != SPECIMEN || (mark->is_aside && !mark->is_cleared);
        *changes += mark->is_aside != before.is_aside;
        scan->earlier = mark->is_aside ? scan->earlier : scan->last;
        scan->last = mark->is_aside ? scan->last : i;
        AMS_TRY(ams_job_poll(job));
    }
    return AMS_OK;
}

ams_status ams_totals_remove(Job *job, Grid *body, Notation notation, bool drop_doubts,
                             Warnings *warnings) {
    Arena *arena = &job->scratch;
    RowScan scan = {body, AMS_NEW(arena, body->count * body->width, PrintedNumber),
                    AMS_NEW(arena, body->count + 1, RowMark), /* so that each has a next */
                    .columns = AMS_NEW(arena, body->width, ColumnScan)};
    Listed lines = {.text.arena = arena};
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(read_figures(job, &scan, notation));
    for (size_t pass = 0, changes = 1; pass < 4 && changes > 0; pass++) {
        changes = 0;
        AMS_TRY(mark_rows(job, &scan, &changes));
        AMS_TRY(judge_rows(job, &scan));
    }
    for (size_t i = 0; i < body->count; i++) {
        if (scan.marks[i].verdict == IN_DOUBT && !drop_doubts) {
            return AMS_FAIL(job, AMS_ERROR_DATA,
                            "%s, line %zu may be a specimen, or a mean, total or other summary of "
                            "the rows near it; set option 'summary_rows' to keep or drop, or take "
                            "the summaries out of the file",
                            body->source, body->rows[i].line);
        }
        if (scan.marks[i].verdict == SPECIMEN) {
            body->rows[i - lines.count] = body->rows[i];
        } else {
            ams_listed_add(&lines, body->rows[i].line);
        }
    }
    body->count -= lines.count;
    if (lines.count > 0) {
        ams_warn(warnings, "summary_rows",
                 "%s, %s: left out as a total, mean or other summary; if it is data, set option "
                 "'summary_rows' to keep",
                 body->source, ams_listed_text(&lines, "line"));
    }
    return AMS_OK;
}
