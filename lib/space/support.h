/* Where the tested settings can vouch for a prediction. A setting is supported if
 *
 *   1. each factor lies within its extent,
 *   2. it keeps to the dependences, and
 *   3. in each patch that applies to it, it lies within the radius of an anchor, and within the
 *      margin of their convex hull. Wide ranges are in logarithms, so the hull also bounds every
 *      product and ratio of such factors, as an energy density is.
 *
 * Patches exist only where the tested settings leave holes, or keep to a band or a ball. A
 * factorial, an orthogonal array or a hypercube has none, so all of its untested combinations are
 * supported. No result is held here. */
#ifndef AMS_SPACE_SUPPORT_H
#define AMS_SPACE_SUPPORT_H

#include "space/dependence/dependence.h"
#include "space/scale.h"

#include <math.h>

typedef struct {
    double low, high;   /* as tested */
    double least, most; /* the same, or a little further past an end that only one setting has */
    bool *tested;       /* for each label of a category; else NULL */
    bool is_log;
    double weight; /* in distances; 0 for a category or a constant */
} Extent;

/* Distances are Euclidean in these coordinates. */
static inline double ams_extent_coordinate(const Extent *extent, double value) {
    return extent->weight * (extent->is_log ? log(value) : value);
}

static inline bool ams_extent_holds(const Extent *extent, double value) {
    return extent->tested ? extent->tested[(size_t)value]
                          : value >= extent->least && value <= extent->most;
}

/* The ground that was covered with one label of a category, such as one material. */
typedef struct {
    size_t factor; /* AMS_NOT_FOUND for the patch that applies to every setting */
    double label;
    double radius, margin;
    SettingList anchors; /* as coordinates */
} Patch;

typedef struct {
    Extent *extents; /* of each factor */
    Dependences dependences;
    Patch *patches;
    size_t patch_count;
} Support;

/* From distinct settings. It borrows the dependences. */
ams_status ams_support_find(Job *job, Arena *arena, const Space *space, SettingList tested,
                            const Dependences *dependences, Support *support);

/* A copy in `arena`, which borrows these dependences instead. */
ams_status ams_support_copy(Arena *arena, const Space *space, const Support *support,
                            const Dependences *dependences, Support *copy);

/* The first patch that applies to a setting and does not hold it, or NULL. `reach` multiplies its
 * radius and margin. */
const Patch *ams_support_patch_missed(const Support *support, size_t factors, const double *setting,
                                      double reach);

/* All three tests. With a `reach` of 1 they are those of the flags. */
bool ams_support_holds(const Space *space, const Support *support, const double *setting,
                       double reach);

/* Between coordinates. It stops counting once it is beyond `enough`. */
static inline double ams_squared_distance(const double *a, const double *b, size_t factors,
                                          double enough) {
    double squares = 0;
    /* A test after every factor would cost more, in branches guessed wrong, than it saves. */
    enum { FACTORS_PER_TEST = 8 };
    for (size_t first = 0; first < factors && squares <= enough; first += FACTORS_PER_TEST) {
        size_t end = ams_min_size(first + FACTORS_PER_TEST, factors);
        for (size_t j = first; j < end; j++) {
            squares += ams_square(a[j] - b[j]);
        }
    }
    return squares;
}

bool ams_is_near_any(const double *point, SettingList others, size_t factors, double radius);

#endif
