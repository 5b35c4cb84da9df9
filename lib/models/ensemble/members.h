/* The models that `auto` blends. */
#ifndef AMS_MODELS_ENSEMBLE_MEMBERS_H
#define AMS_MODELS_ENSEMBLE_MEMBERS_H

#include "models/learner.h"

/* The Gaussian processes, which alone have a spread, come first. */
enum { AMS_LOG_MEMBER = 1, AMS_PROCESS_MEMBERS = 2, AMS_MEMBERS = 5 };

typedef struct {
    const char *name;
    /* Leaves *state NULL if the member does not suit the data. In an inner fold, `whole` is the
     * member as fitted on every row; otherwise it is NULL. */
    ams_status (*fit)(Job *job, const Training *training, const void *whole, Arena *arena,
                      void **state);
    ams_status (*predict)(Job *job, const void *state, const double *x, size_t rows,
                          const Predicted *predicted);
    void (*archive)(Archive archive, const Shape *shape, void **state);
    const char *(*write_c)(CSource *source, const void *state);
} Member;

extern const Member ams_members[AMS_MEMBERS];

#endif
