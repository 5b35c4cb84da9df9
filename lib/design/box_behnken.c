/* Box and Behnken's designs: a few factors at a time go to their ends, while the others stay in the
 * middle. No run has every factor at an extreme. */
#include "design/surface.h"

/* Every combination of the ends of a group of factors. */
static ams_status add_group(Surface *surface, const size_t *group, size_t size) {
    for (size_t signs = 0; signs < (size_t)1 << size; signs++) {
        for (size_t k = 0; k < size; k++) {
            surface->coded[group[k]] = signs >> (size - 1 - k) & 1 ? 1 : -1;
        }
        AMS_TRY(ams_surface_add(surface));
    }
    return AMS_OK;
}

static ams_status add_pairs(Surface *surface, size_t factors) {
    for (size_t a = 0; a < factors; a++) {
        for (size_t b = a + 1; b < factors; b++) {
            AMS_TRY(add_group(surface, (size_t[]){a, b}, 2));
        }
    }
    return AMS_OK;
}

/* Among six or seven factors, the shifts of {0, 1, 3} cover every pair in fewer runs. */
static ams_status add_triples(Surface *surface, size_t factors) {
    for (size_t a = 0; a < factors; a++) {
        AMS_TRY(add_group(surface, (size_t[]){a, (a + 1) % factors, (a + 3) % factors}, 3));
    }
    return AMS_OK;
}

static ams_status make(Plan *plan) {
    Surface surface;
    AMS_TRY(ams_surface_begin(plan, "box_behnken", 3, &surface));
    size_t factors = surface.shaped.count;
    AMS_TRY((factors == 6 || factors == 7 ? add_triples : add_pairs)(&surface, factors));
    plan->description = "Box-Behnken design";
    return ams_surface_finish(&surface, factors <= 4 ? 3 : 6);
}

const DesignKind ams_box_behnken_design = {
    {"box_behnken", "Three levels for a quadratic surface, with no run in a corner",
     AMS_OPTION_TABLES(ams_centre_options)},
    .make = make,
};
