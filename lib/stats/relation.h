/* Finds whether one column of a matrix is nearly a linear function of the others. */
#ifndef AMS_STATS_RELATION_H
#define AMS_STATS_RELATION_H

#include "base/job.h"
#include "stats/moments.h"

typedef struct {
    size_t rows, columns;
    Moments *moments;    /* of each column */
    double *correlation; /* columns x columns; all zero for a constant column, or one with a NaN */
} Correlations;

/* `x` is rows x columns, by rows. */
ams_status ams_correlations(Arena *arena, const double *x, size_t rows, size_t columns,
                            Correlations *correlations);

typedef struct {
    double *coefficients; /* for each column; 0 for those that are not needed */
    double intercept;
    double adjusted_r2;
} Relation;

/* Regresses column `response` on the columns marked in `allowed`, then drops those that add
 * nothing. It uses no more of them than leave `freedom` degrees of freedom. */
ams_status ams_relation_fit(Arena *arena, const Correlations *correlations, size_t response,
                            const bool *allowed, size_t freedom, Relation *relation);

#endif
