/* A network's loss over targets that may have gaps, and the errors for its learning curve. */
#ifndef AMS_MODELS_NET_LOSS_H
#define AMS_MODELS_NET_LOSS_H

#include "models/net/network.h"

typedef enum { LOSS_MAPE, LOSS_MSE, LOSS_MAE } LossType;

/* MSE and MAE are of the standardised targets, so that each counts alike. */
typedef struct {
    const Training *training;
    LossType *types; /* of each target */
} Loss;

/* Sums over measured cells. The errors are in the user's units. */
typedef struct {
    double cells, loss, absolute, relative;
} LossSums;

/* From the option `loss`. Its "auto" is MAPE for a target that is always positive, else MSE. */
ams_status ams_loss_choose(Job *job, const Training *training, Loss *loss);

/* Scores the pass's output, which is for these training rows. If the pass trains, it also gets the
 * gradient of the mean loss. */
void ams_loss_add(const Loss *loss, const Pass *pass, const size_t *rows, LossSums *sums);

#endif
