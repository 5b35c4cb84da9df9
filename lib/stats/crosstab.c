#include "stats/crosstab.h"

#include "base/number.h"

#include <math.h>

typedef struct {
    size_t rows, count_a, count_b;
    size_t *of_a, *of_b, *of_pair;
} Counts;

static size_t count_used(const size_t *counts, size_t levels) {
    size_t used = 0;
    for (size_t level = 0; level < levels; level++) {
        used += counts[level] > 0;
    }
    return used;
}

static Crosstab summarise(const Counts *counts) {
    size_t pairs = counts->count_a * counts->count_b;
    Crosstab crosstab = {count_used(counts->of_pair, pairs), .orthogonal = true};
    double rows = (double)counts->rows;
    double chi_square = 0;
    for (size_t pair = 0; pair < pairs; pair++) {
        size_t product =
            counts->of_a[pair / counts->count_b] * counts->of_b[pair % counts->count_b];
        double seen = (double)counts->of_pair[pair];
        double expected = (double)product / rows;
        crosstab.from_equal = fmax(crosstab.from_equal, fabs(seen - rows / (double)pairs));
        crosstab.orthogonal &= counts->of_pair[pair] * counts->rows == product;
        chi_square += product > 0 ? ams_square(seen - expected) / expected : 0;
    }
    size_t fewer = ams_min_size(count_used(counts->of_a, counts->count_a),
                                count_used(counts->of_b, counts->count_b));
    crosstab.cramers_v = fewer > 1 ? sqrt(chi_square / (rows * (double)(fewer - 1))) : 0;
    return crosstab;
}

Crosstab ams_crosstab(Arena *scratch, LevelColumn a, LevelColumn b, size_t rows) {
    Arena mark = *scratch;
    Counts counts = {rows,
                     a.count,
                     b.count,
                     AMS_NEW(scratch, a.count, size_t),
                     AMS_NEW(scratch, b.count, size_t),
                     AMS_NEW(scratch, a.count * b.count, size_t)};
    if (scratch->failed) {
        return (Crosstab){0};
    }
    for (size_t i = 0; i < rows; i++) {
        size_t level_a = (size_t)a.levels[i * a.stride];
        size_t level_b = (size_t)b.levels[i * b.stride];
        counts.of_a[level_a]++;
        counts.of_b[level_b]++;
        counts.of_pair[level_a * b.count + level_b]++;
    }
    Crosstab crosstab = summarise(&counts);
    ams_arena_rewind(scratch, mark);
    return crosstab;
}
