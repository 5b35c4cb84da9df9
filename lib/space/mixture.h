/* Factors that add up to a constant, as the parts of a blend do. None can change unless another
 * does, so they fill a simplex, which their limits may cut down. */
#ifndef AMS_SPACE_MIXTURE_H
#define AMS_SPACE_MIXTURE_H

#include "space/constraints/constraints.h"

/* {0} is no mixture. */
typedef struct {
    Selection parts; /* in the order of the space; at least two */
    double total;
    double tolerance; /* how far a sum may stray from the total, by rounding */
} Mixture;

/* Each finds the first mixture, if there is one: in a rule such as "pla + pha + tpu = 100", or
 * among settings, whose values may have been rounded. A factor with one value is no part. */
ams_status ams_mixture_of_constraints(Arena *arena, const Space *space,
                                      const Constraints *constraints, Mixture *mixture);
ams_status ams_mixture_of_settings(Arena *arena, const Space *space, const double *settings,
                                   size_t count, Mixture *mixture);

/* Check the arena before using it. */
Mixture ams_mixture_copy(Arena *arena, const Mixture *mixture);

/* Whether a setting's parts add up; true if there is no mixture. */
bool ams_mixture_holds(const Mixture *mixture, const double *setting);

/* The least and the most of a part that the limits of the others leave room for. */
void ams_mixture_limits(const Mixture *mixture, const Space *space, size_t factor, double *low,
                        double *high);

/* The rest change only the parts of a setting, and allocate nothing. */

/* Draws evenly from all the blends within the parts' limits, whatever their steps. */
void ams_mixture_sample(const Mixture *mixture, const Space *space, Random *random,
                        double *setting);

/* Moves to the nearest of those blends, then rounds each part to its steps or levels so that they
 * still add up. False if no such rounding was found. */
bool ams_mixture_round(const Mixture *mixture, const Space *space, double *setting);

/* "pla + pha + tpu = 100". */
const char *ams_mixture_text(Arena *arena, const Mixture *mixture, const Space *space);

#endif
