/* One target's posterior at several settings together: what runs would teach about other settings,
 * and functions that the target might truly be. All of it lives in the job's scratch memory. */
#ifndef AMS_MODELS_DRAWS_H
#define AMS_MODELS_DRAWS_H

#include "base/random.h"
#include "models/surrogate.h"

/* The posterior's error process, told of further runs one at a time. Its variances are comparable
 * only with each other. */
typedef struct {
    Encoding encoding;
    ErrorProcess process;
} Lookahead;

/* Has room for `most_runs`. `space` is where the settings will lie: it has the model's factors, and
 * gives a scale to those that never varied. The struct must not move afterwards. */
ams_status ams_lookahead_start(Job *job, const Surrogate *surrogate, size_t target,
                               const Space *space, size_t most_runs, Lookahead *ahead);

/* Conditions on a run whose result is not in yet. */
ams_status ams_lookahead_expect(Job *job, Lookahead *ahead, const double *setting);

/* Some settings, as they stand after the runs expected so far. */
typedef struct {
    const double *x;
    Loadings loadings; /* with the variance of the truth at each */
    Composite kernel;  /* with them as its points, if they are references */
} Projection;

ams_status ams_lookahead_references(Job *job, const Lookahead *ahead, const double *settings,
                                    size_t count, Projection *references);

/* Adds to sums[i] the variance that a run at setting i would remove from all the references. */
ams_status ams_lookahead_add_gains(Job *job, const Lookahead *ahead, const Projection *references,
                                   const double *settings, size_t count, double *sums);

enum { AMS_DRAWS = 256 };

/* The functions are worked out only where they are needed. Once a setting is pinned, its values are
 * fixed, and those at any other setting are drawn jointly with them. At each setting they have the
 * center of its marginal and, with a specimen's noise, its variance. */
typedef struct {
    const Surrogate *surrogate;
    size_t target;
    Lookahead ahead;
    double typical_score;
    double *normals; /* AMS_DRAWS for each pinned setting, then for the one being asked about */
    Random random;
} Draws;

ams_status ams_draws_start(Job *job, const Surrogate *surrogate, size_t target, const Space *space,
                           size_t most_pinned, Random random, Draws *draws);

/* The draws at one setting, on the scale of the link. */
typedef struct {
    double latents[AMS_DRAWS];
    Marginal marginal;
    double noise_share; /* of the marginal's deviation: what would be left were the truth known */
} Drawn;

/* Fills one for each setting. Several threads may do so at once. */
ams_status ams_draws_at(Job *job, const Draws *draws, const double *settings, size_t count,
                        Drawn *drawn);

/* Fills AMS_DRAWS values in the user's units: in each draw, that quantile of the specimens. With
 * (Quantile){0}, the truth itself. */
void ams_drawn_values(const Drawn *drawn, Quantile quantile, double *values);

/* Fixes a setting's values at those that ams_draws_at() gives now. */
ams_status ams_draws_pin(Job *job, Draws *draws, const double *setting);

#endif
