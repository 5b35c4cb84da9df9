/* Trains a network by mini-batches, with early stopping or weight averaging. */
#ifndef AMS_MODELS_NET_TRAIN_H
#define AMS_MODELS_NET_TRAIN_H

#include "models/net/network.h"

/* The loss, MAE and MAPE, on the training rows and then on the validation rows. */
enum { AMS_CURVE_COLUMNS = 6 };

typedef struct {
    Network network;
    size_t epochs;
    double *curve; /* epochs x AMS_CURVE_COLUMNS; NaN where undefined */
} TrainedNetwork;

ams_status ams_network_train(Job *job, const Training *training, const Architecture *architecture,
                             Arena *arena, TrainedNetwork *trained);

#endif
