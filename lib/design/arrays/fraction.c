/* Regular fractions of a factorial whose factors all have the same number of levels. */
#include "design/arrays/arrays.h"

enum { MOST_RUNS = 1024 };

static ams_status make_fraction(Job *job, size_t levels, size_t factors, size_t power,
                                Fraction *fraction) {
    Arena *scratch = &job->scratch;
    fraction->array = ams_array_regular(scratch, levels, power);
    fraction->columns = (Selection){AMS_NEW(scratch, factors, size_t), factors};
    AMS_TRY(ams_arena_status(scratch));
    for (size_t k = 0; k < factors; k++) {
        fraction->columns.indices[k] = k;
    }
    AMS_TRY(ams_columns_improve(job, &fraction->array, &fraction->columns));
    fraction->resolution =
        ams_columns_merit(scratch, &fraction->array, &fraction->columns).strength + 1;
    return ams_arena_status(scratch);
}

static bool has_room(size_t levels, size_t factors, size_t runs) {
    return (runs - 1) / (levels - 1) >= factors;
}

ams_status ams_fraction_of_size(Job *job, size_t levels, size_t factors, size_t runs,
                                Fraction *fraction) {
    Text sizes = {.arena = &job->scratch};
    for (size_t power = 1, size = levels; power <= factors && size <= MOST_RUNS;
         power++, size *= levels) {
        if (has_room(levels, factors, size)) {
            if (size == runs) {
                return make_fraction(job, levels, factors, power, fraction);
            }
            ams_text_add_item(&sizes, ", ", "%zu", size);
        }
    }
    return AMS_FAIL(job, AMS_ERROR_DATA,
                    "no fraction of %zu factors with %zu levels has %zu runs (the sizes are: %s); "
                    "the kinds lhs and d_optimal take any number of runs",
                    factors, levels, runs, sizes.length > 0 ? sizes.data : "none");
}

ams_status ams_fraction_of_resolution(Job *job, size_t levels, size_t factors, size_t resolution,
                                      Fraction *fraction) {
    for (size_t power = 1, size = levels; size <= MOST_RUNS; power++, size *= levels) {
        if (has_room(levels, factors, size)) {
            AMS_TRY(make_fraction(job, levels, factors, power, fraction));
            if (fraction->resolution >= resolution || power == factors) {
                return AMS_OK;
            }
        }
    }
    return AMS_FAIL(job, AMS_ERROR_DATA,
                    "%zu factors with %zu levels need over %d runs for resolution %zu; use fewer "
                    "factors, or the kind d_optimal",
                    factors, levels, MOST_RUNS, resolution);
}
