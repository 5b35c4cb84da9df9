/* The wide and deep network with a squeeze-and-excitation gate. */
#include "models/net/net_learner.h"
#include "models/net/network.h"

/* The paper's Eq. 11 has a bottleneck of 16, and its Table 5 one of 32. */
static const OptionSpec OPTIONS[] = {
    {"gate", OPTION_INTEGER, "16", "The units in the gate's bottleneck", 1, AMS_MOST_UNITS,
     .tuning = "16 32"},
    {0},
};

const Learner ams_se_wdnn_learner = {
    .kind = {"se_wdnn", "A wide and deep network with a squeeze-and-excitation gate",
             AMS_OPTION_TABLES(OPTIONS, ams_wide_deep_options, ams_net_options)},
    AMS_NET_LEARNER,
    .gate = ams_net_gate,
};
