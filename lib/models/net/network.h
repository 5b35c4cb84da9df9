/* The networks of "Integrating Wide and Deep Neural Networks with Squeeze-and-Excitation Blocks",
 * whose equation numbers the comments use. They compute in single precision.
 *
 * Activations are held by rows, padded to AMS_FLOAT_LANES. A padding unit has no weights in or
 * out, so it never affects a result, and its gradient stays zero. */
#ifndef AMS_MODELS_NET_NETWORK_H
#define AMS_MODELS_NET_NETWORK_H

#include "base/random.h"
#include "models/learner.h"
#include "tensor/kernels.h"

enum { AMS_MOST_LAYERS = 8, AMS_MOST_UNITS = 1024 };

typedef struct {
    size_t hidden[AMS_MOST_LAYERS];
    size_t layer_count;
    Activation activation;
    /* The size of each category's embedding. 0 makes a plain feed-forward network on indicators;
     * any other brings batch normalisation and the wide branch too. */
    size_t embedding;
    size_t gate; /* units in the bottleneck of the squeeze-and-excitation gate; 0 for no gate */
} Architecture;

/* `weights` (inputs x width) and `bias` are places in the network's parameters. */
typedef struct {
    size_t inputs, outputs, width;
    size_t weights, bias;
} Dense;

typedef struct {
    const Shape *shape;
    Architecture architecture;
    size_t label_total; /* over all categories */
    size_t embeddings;  /* a place: label_total x embedding */
    size_t gain, shift; /* places, of the batch normalisation */
    Dense hidden[AMS_MOST_LAYERS], squeeze, excite, output, wide, mix;
    size_t parameter_count;
    float *parameters;
    float *mean, *inverse_sd; /* of the first layer, over the training rows */
} Network;

/* Works out every size and place from the shape and the architecture. */
void ams_network_lay_out(Network *network);

/* Lays it out, and draws its starting weights. */
ams_status ams_network_create(Arena *arena, const Shape *shape, const Architecture *architecture,
                              Random *random, Network *network);

/* One layer's values for a batch. The gradient is that of the loss by those values. */
typedef struct {
    float *values, *slopes, *mask, *gradient;
} Layer;

/* Working memory for a batch. */
typedef struct {
    const Network *network;
    const Kernels *kernels;
    size_t rows;
    const double *x;
    float dropout;
    Random *random; /* for dropout. It is set only to train, on the batch's own statistics */
    Layer input, hidden[AMS_MOST_LAYERS], squeezed, gate, gated, wide, output;
    float *indicators, *standardised, *transposed;
    Normalisation normalisation;
} Pass;

ams_status ams_pass_create(Arena *arena, const Network *network, size_t most_rows, bool trains,
                           Pass *pass);

/* Fills pass->output.values. */
void ams_network_forward(Pass *pass, const double *x, size_t rows);

/* From pass->output.gradient, fills the gradient of every parameter. */
void ams_network_backward(Pass *pass, float *gradient);

/* Sets the normalisation that predictions use from these rows, which the pass has room for. */
void ams_network_settle(Network *network, Pass *pass, const double *x, size_t rows);

#endif
