#include "stats/relation.h"

#include <math.h>

static const double COLLINEAR = 1e-10;      /* of a column's variance left unexplained */
static const double NEEDED_T_SQUARED = 9.0; /* for a column to stay */

ams_status ams_correlations(Arena *arena, const double *x, size_t rows, size_t columns,
                            Correlations *correlations) {
    Moments *moments = AMS_NEW(arena, columns, Moments);
    double *matrix = AMS_NEW(arena, columns * columns, double);
    double *scaled = AMS_NEW(arena, columns, double);
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < columns; j++) {
        moments[j] = ams_moments_of(x + j, rows, columns);
    }
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            bool usable = moments[j].count == rows && moments[j].squares > 0;
            scaled[j] =
                usable ? (x[i * columns + j] - moments[j].mean) / sqrt(moments[j].squares) : 0;
            for (size_t k = 0; k <= j; k++) {
                matrix[j * columns + k] += scaled[j] * scaled[k];
            }
        }
    }
    for (size_t j = 0; j < columns; j++) {
        for (size_t k = 0; k < j; k++) {
            matrix[k * columns + j] = matrix[j * columns + k];
        }
    }
    *correlations = (Correlations){rows, columns, moments, matrix};
    return AMS_OK;
}

/* The sweep operator, which enters a column into the regression or, repeated, takes it out. Then
 * a[j][response] is the coefficient of an entered column j, and a[response][response] is 1 - R². */
static void sweep(double *a, size_t size, size_t k) {
    double pivot = a[k * size + k];
    for (size_t j = 0; j < size; j++) {
        a[k * size + j] /= pivot;
    }
    for (size_t i = 0; i < size; i++) {
        double multiple = a[i * size + k];
        for (size_t j = 0; i != k && j < size; j++) {
            a[i * size + j] =
                j == k ? -multiple / pivot : a[i * size + j] - multiple * a[k * size + j];
        }
    }
    a[k * size + k] = 1 / pivot;
}

/* Among the marked columns, the one whose sweep changes the residual most (or least), and by how
 * much. Returns `size` if there is none. */
static size_t extreme_column(const double *a, size_t size, size_t response, const bool *marked,
                             bool most, double *change) {
    size_t best = size;
    for (size_t j = 0; j < size; j++) {
        if (marked[j] && a[j * size + j] > COLLINEAR) {
            double effect = ams_square(a[j * size + response]) / a[j * size + j];
            if (best == size || (most ? effect > *change : effect < *change)) {
                best = j;
                *change = effect;
            }
        }
    }
    return best;
}

static void read_relation(const Correlations *correlations, const double *a, size_t response,
                          const bool *entered, Relation *relation) {
    const Moments *moments = correlations->moments;
    size_t size = correlations->columns;
    relation->intercept = moments[response].mean;
    for (size_t j = 0; j < size; j++) {
        if (entered[j]) {
            relation->coefficients[j] =
                a[j * size + response] * sqrt(moments[response].squares / moments[j].squares);
            relation->intercept -= relation->coefficients[j] * moments[j].mean;
        }
    }
}

ams_status ams_relation_fit(Arena *arena, const Correlations *correlations, size_t response,
                            const bool *allowed, size_t freedom, Relation *relation) {
    size_t size = correlations->columns;
    *relation = (Relation){.coefficients = AMS_NEW(arena, size, double)};
    double *a = AMS_COPY(arena, correlations->correlation, size * size, double);
    bool *waiting = AMS_COPY(arena, allowed, size, bool);
    bool *entered = AMS_NEW(arena, size, bool);
    AMS_TRY(ams_arena_status(arena));
    const double *unexplained = &a[response * size + response];
    if (*unexplained == 0) {
        return AMS_OK;
    }
    waiting[response] = false;
    size_t left = correlations->rows - 1;
    double change = 0;
    size_t j = 0;
    while (left > freedom &&
           (j = extreme_column(a, size, response, waiting, true, &change)) < size) {
        sweep(a, size, j);
        waiting[j] = false;
        entered[j] = true;
        left--;
    }
    while ((j = extreme_column(a, size, response, entered, false, &change)) < size &&
           change * (double)left < NEEDED_T_SQUARED * fmax(*unexplained, COLLINEAR)) {
        sweep(a, size, j);
        entered[j] = false;
        left++;
    }
    read_relation(correlations, a, response, entered, relation);
    relation->adjusted_r2 = 1 - *unexplained * (double)(correlations->rows - 1) / (double)left;
    return AMS_OK;
}
