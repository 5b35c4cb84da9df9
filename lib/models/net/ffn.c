/* The feed-forward baseline, with the settings of the paper's Table 5. */
#include "models/net/net_learner.h"

static const OptionSpec OPTIONS[] = {
    AMS_OPTION_HIDDEN("64,16"),
    AMS_OPTION_OPTIMIZER("rmsprop", "adam rmsprop sgd adagrad adamax"),
    AMS_OPTION_PATIENCE("10"),
    {0},
};

const Learner ams_ffn_learner = {
    .kind = {"ffn", "A plain feed-forward network of all targets",
             AMS_OPTION_TABLES(OPTIONS, ams_net_options)},
    AMS_NET_LEARNER,
};
