/* What a kind of model must provide. A kind is one file that ends in a Learner, plus one line in
 * meson.build. The wrapper around it checks inputs, scales and encodes them, handles gaps and
 * several targets, calibrates intervals, and writes the model file. */
#ifndef AMS_MODELS_LEARNER_H
#define AMS_MODELS_LEARNER_H

#include "base/config.h"
#include "data/encoding.h"
#include "io/archive/archive.h"
#include "models/export/function.h"
#include "models/process/error_process.h"
#include "models/process/link.h"

/* For each row and output, a standardised prediction, and optionally the relative size of its
 * error. */
typedef struct {
    double *y;
    double *spread; /* NULL if not wanted */
} Predicted;

typedef struct {
    const Shape *shape;     /* lasts as long as the state */
    Samples samples;        /* encoded inputs and standardised targets */
    const double *measured; /* the same targets, in the user's units */
    const Scale *scales;    /* of each target */
    const Space *space;
    const char *const *target_names;
    const Config *config;
    uint64_t seed;
    bool is_chance;    /* the target is 100 for a success and 0 for a failure */
    bool is_ratio;     /* it spans decades above 0, and is judged in ratios */
    bool keeps_strays; /* the user vouches for every value */
    /* Given only to a learner that validates itself, and only for intervals: it wants each row
     * predicted as if its setting had not been seen. */
    const Predicted *left_out;
} Training;

/* What a kind that is itself a Gaussian process knows of one target's errors. Such a kind takes
 * INPUTS_UNIT, and learns from censored values as the limits that they are. */
typedef struct {
    Link link;
    ErrorProcess process;
    const bool *is_stray; /* for each row, whether it was discounted; NULL after loading */
} OwnErrors;

/* What a kind needs to show its fitted state in the user's terms. */
typedef struct {
    const Space *space;
    const Encoding *encoding;
    const Scale *scales;
    const char *const *target_names;
} Legend;

typedef struct {
    Kind kind;
    InputStyle inputs;
    bool is_joint;   /* one state serves all targets, which may then have gaps; else one each */
    bool has_spread; /* predict() can fill Predicted.spread */
    bool validates_itself; /* fit() can fill Training.left_out, and so spare the refits */
    bool is_slow;          /* a prediction visits each factor of each tested setting many times */

    /* Builds the state in `arena`. */
    ams_status (*fit)(Job *job, const Training *training, Arena *arena, void **state);

    /* A row's result must not depend on the other rows. Scratch memory should be in proportion to
     * `rows`, so that one row needs no heap. */
    ams_status (*predict)(Job *job, const void *state, const double *x, size_t rows,
                          const Predicted *predicted);

    /* Saves the state, without writing to it, or loads it, checking every size and index. */
    void (*archive)(Archive archive, const Shape *shape, void **state);

    /* Writes the state as source code, as models/export/function.h describes. */
    const char *(*write_c)(CSource *source, const void *state);

    /* Optional, and may give NULL. Without it the wrapper puts a process on the left-out errors. */
    const OwnErrors *(*own_errors)(const void *state);

    /* Optional: adds to tables of the kind's own. It is called for each state in turn. */
    void (*describe)(Job *job, const void *state, const Legend *legend, ams_result *result);

    /* Optional, for a joint learner: its gate's weights, rows x channels, in scratch memory. */
    ams_status (*gate)(Job *job, const void *state, const double *x, size_t rows, double **weights,
                       size_t *channels);
} Learner;

void ams_archive_scale(Archive archive, Scale *scale);

/* The registry; NULL past its end. */
const Kind *ams_learner_kind_at(size_t index);

/* A NULL name is the default kind. */
ams_status ams_learner_find(Job *job, const char *name, const Learner **learner);

#endif
