/* Inputs sorted once into bins, so that growing a tree only counts. An input with up to 256 values
 * has a bin for each, and its splits are exact; one with more has bins of equal share. */
#ifndef AMS_MODELS_TREE_BINS_H
#define AMS_MODELS_TREE_BINS_H

#include "models/learner.h"

enum { AMS_BINS_IN_WORD = 64 };

/* The bins of all inputs are numbered together. Each input starts on a multiple of 64, so that it
 * has whole words of a bit mask to itself. */
typedef struct {
    const Shape *shape;
    size_t rows;
    uint32_t *of_cell;    /* rows x inputs */
    size_t *first;        /* of each input, and then the total */
    size_t *first_column; /* of each input, in a tree's columns */
    double *low, *high;   /* the values in each bin */
} Bins;

ams_status ams_bins_make(Arena *arena, const Shape *shape, const double *x, size_t rows,
                         Bins *bins);

/* The column that a tree tests, for a cut of this input at this bin. */
static inline uint32_t ams_bins_column(const Bins *bins, size_t input, size_t bin) {
    size_t label = bins->shape->label_counts[input] > 0 ? bin - bins->first[input] : 0;
    return (uint32_t)(bins->first_column[input] + label);
}

#endif
