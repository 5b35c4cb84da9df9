/* How often the levels of two columns meet. */
#ifndef AMS_STATS_CROSSTAB_H
#define AMS_STATS_CROSSTAB_H

#include "base/arena.h"

/* A column of level numbers, from 0 to count - 1, within a matrix that is stored by rows. */
typedef struct {
    const double *levels;
    size_t stride;
    size_t count;
} LevelColumn;

typedef struct {
    size_t pairs_seen;
    double from_equal; /* the furthest that a pair's count is from an equal share of the rows */
    bool orthogonal;   /* whether every count is in proportion to those of its two levels */
    double cramers_v;  /* 0 if orthogonal, 1 if one column fixes the other */
} Crosstab;

/* All zero if the arena fails. */
Crosstab ams_crosstab(Arena *scratch, LevelColumn a, LevelColumn b, size_t rows);

#endif
