/* What a user should know of a recommended setting, besides its predictions. */
#ifndef AMS_DECIDE_ADVICE_H
#define AMS_DECIDE_ADVICE_H

#include "data/goals.h"
#include "models/model.h"

/* The columns `nearest_run` and `distance`, and with limits `chance_pct`, in scratch memory. */
ams_status ams_advice_evidence(Job *job, const ams_model *model, const Goals *goals,
                               const double *settings, size_t rows, Extras *extras);

#endif
