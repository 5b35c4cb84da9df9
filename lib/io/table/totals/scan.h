/* What the steps of the search for summaries share. Evidence is the base-10 logarithm of the odds
 * that a row is a summary, so that it adds up. */
#ifndef AMS_IO_TABLE_TOTALS_SCAN_H
#define AMS_IO_TABLE_TOTALS_SCAN_H

#include "io/table/cell.h"
#include "stats/moments.h"

#include <math.h>

/* The evidence of a figure that does not add up, as one that is out of date may not. */
static const double MISMATCH = -1.7;

/* The ways of being out of form, weakest first. */
typedef enum {
    USUAL,
    ODD_SIZE,
    LONGER, /* by its decimals */
    GAP,
    ONE_MORE,  /* a new label, where most are */
    REMARK,    /* a word in a column of notes */
    NEW_LABEL, /* where they recur */
    NO_NUMBER  /* a word among ids or settings */
} RowForm;

typedef enum { SPECIMEN, IN_DOUBT, SUMMARY } RowVerdict;

typedef struct {
    RowForm form;
    size_t column;   /* in which it is out of form */
    int oddities;    /* its gaps, caption and longer result, and an empty row above */
    bool is_named;   /* as a run is, by the next id or another level */
    double evidence; /* of its figures */
    bool adds_up;    /* all are one statistic of some rows */
    bool is_stale;   /* they may have been, of all the rows above */
    bool is_aside;   /* it may be a summary, and so is no neighbour of other rows */
    bool is_cleared; /* it was set aside once, and then found to be a specimen */
    RowVerdict verdict;
} RowMark;

typedef struct {
    bool is_planned;     /* it has a few levels, which recur */
    bool is_listed;      /* it has a few levels in order, and nothing else */
    Moments set;         /* of the rows being tried */
    double place;        /* the worth of their last digit */
    size_t below, above; /* how many of those lie on each side of the figure in question */
} ColumnScan;

typedef struct {
    const Grid *body;
    PrintedNumber *figures; /* rows x columns */
    RowMark *marks;
    ColumnScan *columns;
    size_t last, earlier; /* the two nearest neighbours above */
} RowScan;

static inline const char *cell_at(const RowScan *scan, size_t i, size_t j) {
    return ams_grid_cell(&scan->body->rows[i], j);
}

static inline PrintedNumber figure_at(const RowScan *scan, size_t i, size_t j) {
    return scan->figures[i * scan->body->width + j];
}

/* Whether no figure comes after this cell. */
static inline bool ends_row(const RowScan *scan, size_t i, size_t j) {
    while (++j < scan->body->rows[i].count && isnan(figure_at(scan, i, j).value)) {
    }
    return j >= scan->body->rows[i].count;
}

static inline bool counts_on(const RowScan *scan, size_t i, size_t j) {
    return figure_at(scan, i, j).value == figure_at(scan, i - 1, j).value + 1;
}

static inline bool has_caption(const RowMark *mark) {
    return mark->form >= ONE_MORE;
}

/* How many rows away a neighbour can be. In a huge table, only a footer looks at all. */
static inline size_t reach_of(const RowScan *scan, size_t i) {
    size_t rows = scan->body->count;
    return (rows <= 2000 && rows * scan->body->width <= 50000) || i + 10 > rows ? rows : 30;
}

/* Whether two labels differ at most in their numbers, as S9 and S10b do, or are near letters. */
bool ams_same_form(const char *a, const char *b);

/* A mark with the strongest way in which row i is out of form with the rows above it. */
RowMark ams_row_form(const RowScan *scan, size_t i);

/* Adds the evidence of its figures to the row's mark. */
void ams_row_weigh(const RowScan *scan, size_t i);

#endif
