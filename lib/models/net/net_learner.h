/* What the network kinds share: their options, and all of a Learner but its name. They differ in
 * which options they declare, since an undeclared `embedding` or `gate` reads as 0. */
#ifndef AMS_MODELS_NET_NET_LEARNER_H
#define AMS_MODELS_NET_NET_LEARNER_H

#include "models/learner.h"
#include "optim/gradient.h"

extern const OptionSpec ams_net_options[];
extern const OptionSpec ams_wide_deep_options[];

#define AMS_OPTION_HIDDEN(preset)                                                                  \
    {                                                                                              \
        "hidden", OPTION_TEXT, preset, "The units in each hidden layer, separated by commas",      \
            .tuning = "1..3 of 8..128 step 8"                                                      \
    }
#define AMS_OPTION_OPTIMIZER(preset, range)                                                        \
    {                                                                                              \
        "optimizer", OPTION_CHOICE, preset, "The gradient rule", .choices = AMS_GRADIENT_RULES,    \
                                                                 .tuning = (range)                 \
    }
#define AMS_OPTION_PATIENCE(preset)                                                                \
    {                                                                                              \
        "patience", OPTION_INTEGER, preset,                                                        \
            "Stop after this many epochs with no gain on the validation rows; 0 never stops "      \
            "early",                                                                               \
            .low = 0, .high = 1e6                                                                  \
    }

ams_status ams_net_fit(Job *job, const Training *training, Arena *arena, void **state);
ams_status ams_net_predict(Job *job, const void *state, const double *x, size_t rows,
                           const Predicted *predicted);
void ams_net_archive(Archive archive, const Shape *shape, void **state);
const char *ams_net_write_c(CSource *source, const void *state);
void ams_net_describe(Job *job, const void *state, const Legend *legend, ams_result *result);

/* For a network with a gate. */
ams_status ams_net_gate(Job *job, const void *state, const double *x, size_t rows, double **weights,
                        size_t *channels);

#define AMS_NET_LEARNER                                                                            \
    .inputs = INPUTS_STANDARDISED, .is_joint = true, .fit = ams_net_fit,                           \
    .predict = ams_net_predict, .archive = ams_net_archive, .write_c = ams_net_write_c,            \
    .describe = ams_net_describe

#endif
