/* The search for dependences among the tested settings. Each test asks how likely the pattern
 * would be if the factors had been chosen independently, allowing for the patterns tried. */
#ifndef AMS_SPACE_DEPENDENCE_SEARCH_H
#define AMS_SPACE_DEPENDENCE_SEARCH_H

#include "space/dependence/dependence.h"

static const double FALSE_ALARM_RATE = 0.01;
static const double NEARLY_ALL = 0.8;

/* A number with more levels is continuous, and its holes are left to space/support.h. */
enum { MOST_PLANNED_LEVELS = 10 };

typedef struct {
    Job *job;
    Arena *arena; /* for what is found */
    const Space *space;
    const double *x; /* a row for each setting */
    size_t rows, width;
    Groups *levels;  /* of each factor */
    Ranked *order;   /* the factors, those with most levels first and later ones before earlier */
    bool *explained; /* by a dependence already found */
    Dependences *found;
} DependenceSearch;

static inline double value_at(const DependenceSearch *search, size_t row, size_t factor) {
    return search->x[row * search->width + factor];
}

static inline size_t factor_in_order(const DependenceSearch *search, size_t place) {
    return search->width - 1 - search->order[place].index;
}

/* The parts of a mixture limit each other, and that is no further dependence. */
bool ams_share_mixture(const DependenceSearch *search, size_t factor, const size_t *sources,
                       size_t count);

/* Adds a copy to those found. */
ams_status ams_keep_dependence(DependenceSearch *search, Dependence dependence);

/* Whether the factor is already fixed together with all of these. */
bool ams_share_cluster(const DependenceSearch *search, size_t factor, const size_t *sources,
                       size_t count);

ams_status ams_find_fixed(DependenceSearch *search);
ams_status ams_find_formulas(DependenceSearch *search);
ams_status ams_find_confined(DependenceSearch *search);

#endif
