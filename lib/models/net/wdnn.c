/* The wide and deep network, without the gate. */
#include "models/net/net_learner.h"

const Learner ams_wdnn_learner = {
    .kind = {"wdnn", "A wide and deep network of all targets, with embedded categories",
             AMS_OPTION_TABLES(ams_wide_deep_options, ams_net_options)},
    AMS_NET_LEARNER,
};
