/* The simplex method of Barrodale and Roberts (1973). A best fit passes through as many rows as
 * there are columns. Each step lets go of one row, and slides the fit, past any number of others,
 * to the row where the sum stops falling. */
#include "optim/least_absolute.h"

#include "base/random.h"
#include "tensor/kernels.h"

#include <math.h>
#include <string.h>

enum { STEPS_FOR_EACH_ROW_OR_COLUMN = 50 };

static const double TOLERANCE = 1e-10;

/* Ties could make the steps cycle, so the rows are chosen for a y that is jittered by this share
 * of its size. The answer comes from y itself. */
static const double JITTER = 1e-10;

/* Each array has a value for each row and then, in the same way, one for each coefficient, which
 * acts as a row with no weight whose residual is -b. */
typedef struct {
    size_t rows, columns, length;
    const double *weights;
    double *edges; /* for each column, a direction: how the fitted values change along it */
    double *residuals, *jittered;
    size_t *held;    /* for each edge, the row that it would let go of, or AMS_NOT_FOUND */
    double *pulls;   /* of each row: its weight, signed as its residual; 0 if it is held */
    Ranked *crossed; /* rows ahead on an edge, by distance */
} Tableau;

static double largest_size(const double *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    }
    return largest;
}

static ams_status set_up(Arena *arena, const double *x, Tableau *tableau) {
    size_t rows = tableau->rows;
    tableau->edges = AMS_NEW(arena, tableau->columns * tableau->length, double);
    tableau->residuals = AMS_NEW(arena, tableau->length, double);
    tableau->jittered = AMS_NEW(arena, rows, double);
    tableau->held = AMS_NEW(arena, tableau->columns, size_t);
    tableau->pulls = AMS_NEW(arena, rows, double);
    tableau->crossed = AMS_NEW(arena, rows, Ranked);
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < tableau->columns; j++) {
        double *edge = tableau->edges + j * tableau->length;
        double size = largest_size(x + j * rows, rows);
        edge[rows + j] = size > 0 ? 1 / size : 0;
        ams_kernels()->add_scaled(edge, x + j * rows, edge[rows + j], rows);
        tableau->held[j] = AMS_NOT_FOUND;
    }
    return AMS_OK;
}

static void start_from(const double *x, const double *y, const double *b, const Tableau *tableau) {
    size_t rows = tableau->rows;
    memcpy(tableau->residuals, y, rows * sizeof *y);
    for (size_t j = 0; j < tableau->columns; j++) {
        ams_kernels()->add_scaled(tableau->residuals, x + j * rows, -b[j], rows);
        tableau->residuals[rows + j] = -b[j];
    }
    Random random = {0};
    double jitter = JITTER * fmax(largest_size(y, rows), largest_size(tableau->residuals, rows));
    for (size_t i = 0; i < rows; i++) {
        tableau->jittered[i] = tableau->residuals[i] + jitter * ams_random_uniform(&random);
    }
}

typedef struct {
    size_t edge;
    double direction; /* 1 or -1 */
    double fall;      /* of the sum, for a unit step */
} Descent;

static Descent steepest_descent(const Tableau *tableau) {
    const Kernels *kernels = ams_kernels();
    for (size_t i = 0; i < tableau->rows; i++) {
        double residual = tableau->jittered[i];
        tableau->pulls[i] = residual == 0 ? 0 : copysign(tableau->weights[i], residual);
    }
    Descent steepest = {0};
    for (size_t j = 0; j < tableau->columns; j++) {
        double pull =
            kernels->dot(tableau->pulls, tableau->edges + j * tableau->length, tableau->rows);
        size_t held = tableau->held[j];
        double fall = fabs(pull) - (held == AMS_NOT_FOUND ? 0 : tableau->weights[held]);
        if (fall > steepest.fall) {
            steepest = (Descent){j, copysign(1, pull), fall};
        }
    }
    return steepest;
}

static void sift_down(Ranked *heap, size_t count, size_t at) {
    Ranked item = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].key < heap[child].key;
        if (item.key <= heap[child].key) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = item;
}

/* Each row that the fit crosses turns from helping to hindering. Few are crossed near the end, so
 * a heap is quicker than sorting. AMS_NOT_FOUND if the descent was mere rounding. */
static size_t row_at_bottom(const Tableau *tableau, Descent descent) {
    const double *edge = tableau->edges + descent.edge * tableau->length;
    Ranked *heap = tableau->crossed;
    size_t count = 0;
    for (size_t i = 0; i < tableau->rows; i++) {
        heap[count] = (Ranked){0, i};
        count +=
            (descent.direction * edge[i] * tableau->pulls[i] > 0) & (fabs(edge[i]) > TOLERANCE);
    }
    for (size_t k = count; k-- > 0;) {
        heap[k].key = fabs(tableau->jittered[heap[k].index] / edge[heap[k].index]);
        sift_down(heap, count, k);
    }
    while (count > 0) {
        size_t row = heap[0].index;
        descent.fall -= 2 * tableau->weights[row] * fabs(edge[row]);
        if (descent.fall <= 0) {
            return row;
        }
        heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
    return AMS_NOT_FOUND;
}

/* Moves along an edge until the fit passes through `row`, and keeps the other edges on it. */
static void pivot(Tableau *tableau, size_t column, size_t row) {
    const Kernels *kernels = ams_kernels();
    double *edge = tableau->edges + column * tableau->length;
    double scale = 1 / edge[row];
    for (size_t i = 0; i < tableau->length; i++) {
        edge[i] *= scale;
    }
    edge[row] = 1;
    for (size_t j = 0; j < tableau->columns; j++) {
        double *other = tableau->edges + j * tableau->length;
        if (j != column) {
            kernels->add_scaled(other, edge, -other[row], tableau->length);
        }
    }
    kernels->add_scaled(tableau->residuals, edge, -tableau->residuals[row], tableau->length);
    kernels->add_scaled(tableau->jittered, edge, -tableau->jittered[row], tableau->rows);
    tableau->held[column] = row;
}

static ams_status descend(Job *job, Tableau *tableau) {
    double least_fall = 0;
    for (size_t i = 0; i < tableau->rows; i++) {
        least_fall += TOLERANCE * tableau->weights[i];
    }
    for (size_t step = 0; step < STEPS_FOR_EACH_ROW_OR_COLUMN * tableau->length; step++) {
        AMS_TRY(ams_job_poll(job));
        Descent descent = steepest_descent(tableau);
        size_t row = descent.fall > least_fall ? row_at_bottom(tableau, descent) : AMS_NOT_FOUND;
        if (row == AMS_NOT_FOUND) {
            return AMS_OK;
        }
        pivot(tableau, descent.edge, row);
    }
    return AMS_FAIL(
        job, AMS_ERROR_NUMERIC,
        "the search for the least absolute error did not end; set option 'loss' to mse");
}

ams_status ams_least_absolute(Job *job, const double *x, const double *y, const double *weights,
                              size_t rows, size_t columns, double *b) {
    Arena mark = job->scratch;
    Tableau tableau = {
        .rows = rows, .columns = columns, .length = rows + columns, .weights = weights};
    AMS_TRY(set_up(&job->scratch, x, &tableau));
    start_from(x, y, b, &tableau);
    AMS_TRY(descend(job, &tableau));
    for (size_t j = 0; j < columns; j++) {
        b[j] = -tableau.residuals[rows + j];
    }
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}
