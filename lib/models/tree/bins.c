#include "models/tree/bins.h"

#include "tensor/kernels.h"

enum { MOST_NUMERIC_BINS = 256 };

/* Returns the number of bins. */
static size_t bin_numbers(Bins *bins, const double *x, size_t j, Ranked *sorted) {
    size_t inputs = bins->shape->inputs;
    size_t rows = bins->rows;
    for (size_t i = 0; i < rows; i++) {
        sorted[i] = (Ranked){x[i * inputs + j], i};
    }
    ams_sort_ranked(sorted, rows);
    size_t distinct = 1;
    for (size_t i = 1; i < rows; i++) {
        distinct += sorted[i].key != sorted[i - 1].key;
    }
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        bool is_due = distinct <= MOST_NUMERIC_BINS || i * MOST_NUMERIC_BINS >= count * rows;
        if (i == 0 || (is_due && sorted[i].key != sorted[i - 1].key)) {
            bins->low[bins->first[j] + count++] = sorted[i].key;
        }
        size_t bin = bins->first[j] + count - 1;
        bins->high[bin] = sorted[i].key;
        bins->of_cell[sorted[i].index * inputs + j] = (uint32_t)bin;
    }
    return count;
}

static size_t bin_labels(Bins *bins, const double *x, size_t j) {
    size_t inputs = bins->shape->inputs;
    for (size_t at = j; at < bins->rows * inputs; at += inputs) {
        bins->of_cell[at] = (uint32_t)(bins->first[j] + (size_t)x[at]);
    }
    return bins->shape->label_counts[j];
}

ams_status ams_bins_make(Arena *arena, const Shape *shape, const double *x, size_t rows,
                         Bins *bins) {
    size_t inputs = shape->inputs;
    size_t most_bins = inputs * MOST_NUMERIC_BINS + ams_indicator_width(shape);
    *bins = (Bins){.shape = shape,
                   .rows = rows,
                   .of_cell = AMS_NEW(arena, rows * inputs, uint32_t),
                   .first = AMS_NEW(arena, inputs + 1, size_t),
                   .first_column = AMS_NEW(arena, inputs + 1, size_t),
                   .low = AMS_NEW(arena, most_bins, double),
                   .high = AMS_NEW(arena, most_bins, double)};
    Ranked *sorted = AMS_NEW(arena, rows, Ranked);
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < inputs; j++) {
        size_t labels = shape->label_counts[j];
        size_t count = labels > 0 ? bin_labels(bins, x, j) : bin_numbers(bins, x, j, sorted);
        bins->first[j + 1] = bins->first[j] + ams_padded(count, AMS_BINS_IN_WORD);
        bins->first_column[j + 1] = bins->first_column[j] + ams_max_size(1, labels);
    }
    return AMS_OK;
}
