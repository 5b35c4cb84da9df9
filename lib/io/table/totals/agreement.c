/* Whether a row's figures are a statistic of other rows, as far as they are written. */
#include "io/table/totals/scan.h"

#include <math.h>
#include <string.h>

enum { MEAN, SD, SD_OF_ALL, SUM, MEDIAN, STATISTICS = 11 }; /* from MEDIAN on, with a caption */
enum { LONGEST_GROUP = 12 };      /* of rows that nothing parts from those above */
static const double FOOTER = 2.6; /* the evidence of summing up a whole table at its end */
static const double NEAR = 0.15;  /* of the scatter: how far a late edit moves a statistic */
static const double FAR = 0.5;    /* and how far further specimens may */
static const double FEW = 20;     /* units of its last place, below which a number is a count */

/* Adds row k to the set that row i is tried against. */
static void add_row(const RowScan *scan, size_t i, size_t k) {
    for (size_t j = 0; j < scan->body->width; j++) {
        ColumnScan *column = &scan->columns[j];
        PrintedNumber own = figure_at(scan, i, j);
        PrintedNumber other = figure_at(scan, k, j);
        ams_moments_add(&column->set, other.value);
        column->place = fmin(column->place, other.place);
        column->below += other.value < own.value - own.place;
        column->above += other.value > own.value + own.place;
    }
}

static void clear_set(const RowScan *scan) {
    for (ColumnScan *column = scan->columns; column < scan->columns + scan->body->width; column++) {
        *column = (ColumnScan){
            .is_planned = column->is_planned, .is_listed = column->is_listed, .place = NAN};
    }
}

/* The evidence is how seldom a specimen's figure would agree as well. */
static double weigh_figure(RowForm form, PrintedNumber figure, const ColumnScan *column,
                           int statistic, bool *adds_up) {
    const Moments *m = &column->set;
    double n = (double)m->count;
    double sd = ams_moments_sd(m);
    bool is_middle = 2 * ams_max_size(column->below, column->above) <= m->count;
    double median = n == 2 ? m->mean : is_middle ? figure.value : NAN;
    const double values[STATISTICS] = {
        m->mean, sd, sd * sqrt(1 - 1 / n), n * m->mean,        median, m->low,
        m->high, n,  sd / sqrt(n),         100 * sd / m->mean, sd * sd};
    double exact = values[statistic];
    double error = fabs(figure.value - exact) - 1e-9 * fabs(exact);
    double spread = statistic == SUM ? fabs(exact) : fmax(sd, fabs(exact - m->mean) / 2);
    double slack = 0.51 * figure.place;
    bool is_count = fabs(m->mean) < FEW * fmin(column->place, figure.place);
    if (error > slack && !column->is_planned && !is_count && form != USUAL) {
        slack += column->place * (statistic == SUM ? n / 2 : 0.71); /* digits that a sheet hides */
    }
    if (!(error <= slack)) {
        *adds_up = false;
        double band = statistic == SUM ? 0.5 : NEAR; /* no specimen is half the total */
        bool is_near = n > 5 && statistic <= SUM && error < band * fmin(spread, fabs(exact));
        return !is_near ? MISMATCH : statistic == SUM ? -MISMATCH : 0;
    }
    /* Planned levels recur, are round, and go in even steps. Counts agree all the time. */
    bool is_midway = fabs(m->low + m->high - 2 * exact) <= 1e-9 * sd;
    bool is_next =
        statistic == SUM && fabs(exact - m->high - (m->high - m->low) / (n - 1)) < 0.01 * sd;
    double grid = is_midway ? 5 : 10;
    bool is_round =
        fmod(m->low, grid) == 0 && fmod(m->high, grid) == 0 && fmod(figure.value, grid) == 0;
    bool is_planned = column->is_planned ? is_midway || figure.place >= column->place
                                         : is_midway && n > 2 && form < NO_NUMBER;
    if (is_planned || is_next || (column->is_listed && form != REMARK) || is_round ||
        (is_count && form < (statistic == SUM ? REMARK : NEW_LABEL))) {
        return 0;
    }
    bool is_between = statistic == MEDIAN && column->below + column->above == m->count;
    return is_between ? log10(n + 1) / 2 : fmax(log10(1.4 * spread / slack), 0);
}

/* Keeps the best evidence so far. A figure may also repeat the set's setting, or number the row. */
static void try_statistic(const RowScan *scan, size_t i, int statistic, double head_start) {
    RowMark *mark = &scan->marks[i];
    double evidence = head_start;
    bool adds_up = true;
    size_t figures = 0;
    for (size_t j = 0; j < scan->body->rows[i].count; j++) {
        const Moments *set = &scan->columns[j].set;
        PrintedNumber figure = figure_at(scan, i, j);
        bool is_id = has_caption(mark) && j < mark->column && !ends_row(scan, i, mark->column) &&
                     counts_on(scan, i, j);
        bool repeats = set->low == set->high && figure.value == set->low && !ends_row(scan, i, j);
        if (!isnan(figure.value) && set->count > 1 && !is_id && !repeats) {
            RowForm form =
                mark->form == NO_NUMBER && !ends_row(scan, i, j) ? NEW_LABEL : mark->form;
            evidence += weigh_figure(form, figure, &scan->columns[j], statistic, &adds_up);
            figures++;
        }
    }
    if (adds_up && evidence == head_start) { /* settings alone agree, as a centre point's do */
        evidence = fmin(evidence, 0);
    }
    adds_up &= evidence >= 0;
    bool may_be_stale = head_start > 0 && has_caption(mark) && mark->form != REMARK && i > 5 &&
                        (mark->oddities > 1 || evidence >= head_start);
    if (figures > 0 && (adds_up || may_be_stale) &&
        (adds_up == mark->adds_up ? evidence > mark->evidence : adds_up)) {
        mark->evidence = evidence;
        mark->adds_up = adds_up;
    }
}

/* The less a row stands out, the fewer the statistics that it may be. */
static void try_set(const RowScan *scan, size_t i, double head_start) {
    const RowMark *mark = &scan->marks[i];
    bool follows = mark[-1].is_aside && (mark[-1].form != ONE_MORE || mark[-1].evidence > 1.5);
    bool leads = i + 1 < scan->body->count && *cell_at(scan, i + 1, mark->column);
    bool is_any = mark->form == NO_NUMBER || (has_caption(mark) && follows) ||
                  (mark->form >= REMARK && leads);
    bool is_clear = i > 2 || mark->oddities > 1 || mark->form == NO_NUMBER; /* or a third level */
    int end = is_any ? STATISTICS : mark->form != USUAL ? MEDIAN : SD;
    for (int statistic = MEAN; statistic < end; statistic++) {
        bool may_end =
            (statistic == MEAN && is_clear) || statistic == SUM || (follows && statistic < MEDIAN);
        try_statistic(scan, i, statistic, may_end ? head_start : fmin(head_start, 0));
    }
}

/* How many of its first cells row i has in common with row k, its caption and gaps aside. */
static size_t shared_cells(const RowScan *scan, size_t i, size_t k) {
    size_t j = 0;
    while (j < scan->body->width && (j == scan->marks[i].column || !*cell_at(scan, i, j) ||
                                     strcmp(cell_at(scan, i, j), cell_at(scan, k, j)) == 0)) {
        j++;
    }
    return j;
}

/* Wherever they stand: the rows with its whole setting, then those that share ever less of it. */
static void try_settings(const RowScan *scan, size_t i, size_t top, size_t end) {
    size_t column = scan->marks[i].column;
    const char *usual = cell_at(scan, scan->last, column);
    clear_set(scan);
    for (size_t wanted = SIZE_MAX, next = 0; wanted > 0; wanted = next, next = 0) {
        for (size_t k = top; k < end; k++) {
            size_t shared =
                ams_same_form(cell_at(scan, k, column), usual) ? shared_cells(scan, i, k) : 0;
            next = shared < wanted ? ams_max_size(next, shared) : next;
            if (shared == wanted) {
                add_row(scan, i, k);
            }
        }
        try_set(scan, i, 0);
    }
}

/* A summary that was typed in, and not kept up, no longer agrees. Yet it has none of the specimens'
 * labels, and half its figures are still near the mean or the sum. A label among levels may be one
 * more of them, so it also needs a gap, or a setting that lies between the planned ones. */
static bool is_out_of_date(const RowScan *scan, size_t i) {
    const RowMark *mark = &scan->marks[i];
    bool stands_out = mark->form == NO_NUMBER || mark->oddities > 1;
    size_t figures = 0;
    size_t near = 0;
    for (size_t j = 0; j < scan->body->rows[i].count; j++) {
        const ColumnScan *column = &scan->columns[j];
        const Moments *set = &column->set;
        double figure = figure_at(scan, i, j).value;
        double sum = set->mean * (double)set->count;
        if (isnan(figure) && j != mark->column && !ams_cell_is_missing(cell_at(scan, i, j))) {
            return false;
        }
        bool is_level = column->is_planned && figure == figure_at(scan, scan->last, j).value;
        bool is_near = !is_level && (fabs(figure - set->mean) < FAR * ams_moments_sd(set) ||
                                     fabs(figure - sum) < FAR * fabs(sum - set->mean));
        figures += !isnan(figure) && set->high > set->low;
        near += is_near;
        stands_out |= is_near && column->is_planned && near > 1;
    }
    return stands_out && near > 0 && 2 * near >= figures;
}

void ams_row_weigh(const RowScan *scan, size_t i) {
    const RowMark *marks = scan->marks;
    RowForm form = marks[i].form;
    size_t top = i - ams_min_size(i, reach_of(scan, i));
    size_t breaks = 0; /* each set that is tried is one more chance of an accident */
    clear_set(scan);
    for (size_t k = i, rows = 0; k-- > top && !marks[i].is_named;) {
        if (marks[k].is_aside) {
            continue;
        }
        add_row(scan, i, k);
        rows++;
        bool is_break = k > 0 && (marks[k - 1].is_aside || scan->body->rows[k].after_gap);
        if (k == 0) {
            try_set(scan, i, i + 1 == scan->body->count ? FOOTER : 0);
            scan->marks[i].is_stale = form >= NEW_LABEL && rows > 3 && is_out_of_date(scan, i);
        } else if (form != USUAL && is_break && breaks < LONGEST_GROUP) {
            try_set(scan, i, -log10((double)++breaks));
        } else if (form >= GAP && form != ONE_MORE && rows <= LONGEST_GROUP) {
            try_set(scan, i, -log10(LONGEST_GROUP));
        }
    }
    if (breaks > 0 && i + 1 == scan->body->count) { /* a total may take in the other summaries */
        for (size_t k = 0; k < i; k++) {
            if (marks[k].is_aside) {
                add_row(scan, i, k);
            }
        }
        try_statistic(scan, i, SUM, FOOTER);
    }
    if (form == NO_NUMBER) {
        try_settings(scan, i, top, ams_min_size(i + reach_of(scan, i), scan->body->count));
    }
}
