/* The forward and backward passes. */
#include "models/net/network.h"

#include <string.h>

static size_t input_width(const Dense *dense) {
    return ams_padded(dense->inputs, AMS_FLOAT_LANES);
}

/* ---- Forward ---- */

/* Eq. 8, and the wide branch's indicators. */
static void gather_inputs(Pass *pass) {
    const Network *network = pass->network;
    const Shape *shape = network->shape;
    size_t size = network->architecture.embedding;
    size_t width = input_width(&network->hidden[0]);
    size_t wide_width = input_width(&network->wide);
    memset(pass->input.values, 0, pass->rows * width * sizeof(float));
    memset(pass->indicators, 0, pass->rows * wide_width * sizeof(float));
    for (size_t i = 0; i < pass->rows; i++) {
        float *next = pass->input.values + i * width;
        size_t first_label = 0;
        for (size_t j = 0; j < shape->inputs; first_label += shape->label_counts[j++]) {
            double value = pass->x[i * shape->inputs + j];
            if (shape->label_counts[j] == 0) {
                *next++ = (float)value;
            } else if (size == 0) {
                next[(size_t)value] = 1;
                next += shape->label_counts[j];
            } else {
                size_t label = first_label + (size_t)value;
                memcpy(next, network->parameters + network->embeddings + label * size,
                       size * sizeof *next);
                next += size;
                pass->indicators[i * wide_width + label] = 1;
            }
        }
    }
}

/* With `adds`, the layer adds to `out` instead of starting from its bias. */
static void dense_forward(const Pass *pass, const Dense *dense, const float *in, float *out,
                          bool adds) {
    const float *parameters = pass->network->parameters;
    pass->kernels->product(&(Product){.rows = pass->rows,
                                      .columns = dense->width,
                                      .depth = dense->inputs,
                                      .a = in,
                                      .a_row_stride = input_width(dense),
                                      .a_depth_stride = 1,
                                      .b = parameters + dense->weights,
                                      .start = adds ? out : parameters + dense->bias,
                                      .start_stride = adds ? dense->width : 0,
                                      .c = out});
}

static void layer_forward(const Pass *pass, const Dense *dense, Activation activation,
                          const float *in, const Layer *layer) {
    dense_forward(pass, dense, in, layer->values, false);
    pass->kernels->activate(activation, layer->values, layer->slopes, pass->rows * dense->width);
}

static void first_layer_forward(Pass *pass, const double *x, size_t rows) {
    const Network *network = pass->network;
    pass->x = x;
    pass->rows = rows;
    pass->normalisation.rows = rows;
    gather_inputs(pass);
    layer_forward(pass, &network->hidden[0], network->architecture.activation, pass->input.values,
                  &pass->hidden[0]);
}

/* Eqs. 9 and 10. */
static const Layer *deep_forward(Pass *pass, const double *x, size_t rows) {
    const Network *network = pass->network;
    const Architecture *architecture = &network->architecture;
    first_layer_forward(pass, x, rows);
    if (architecture->embedding) {
        if (pass->random) {
            pass->kernels->measure_columns(&pass->normalisation, pass->hidden[0].values);
        }
        pass->kernels->normalise(&pass->normalisation, pass->hidden[0].values, pass->standardised);
    }
    for (size_t l = 0; l < architecture->layer_count; l++) {
        const Layer *layer = &pass->hidden[l];
        if (l > 0) {
            layer_forward(pass, &network->hidden[l], architecture->activation, layer[-1].values,
                          layer);
        }
        if (pass->random) {
            pass->kernels->drop_out(layer->values, layer->mask, pass->dropout,
                                    (uint32_t)ams_random_bits(pass->random),
                                    rows * network->hidden[l].width);
        }
    }
    return &pass->hidden[architecture->layer_count - 1];
}

/* Eqs. 11 to 13. */
static const Layer *gate_forward(const Pass *pass, const Layer *deep) {
    const Network *network = pass->network;
    size_t count = pass->rows * network->excite.width;
    layer_forward(pass, &network->squeeze, ACTIVATION_RELU, deep->values, &pass->squeezed);
    layer_forward(pass, &network->excite, ACTIVATION_SIGMOID, pass->squeezed.values, &pass->gate);
    memcpy(pass->gated.values, deep->values, count * sizeof(float));
    pass->kernels->multiply(pass->gated.values, pass->gate.values, count);
    return &pass->gated;
}

/* Eqs. 14 and 15, with the last layer in two halves, one for each branch. */
void ams_network_forward(Pass *pass, const double *x, size_t rows) {
    const Network *network = pass->network;
    const Layer *deep = deep_forward(pass, x, rows);
    if (network->architecture.gate) {
        deep = gate_forward(pass, deep);
    }
    dense_forward(pass, &network->output, deep->values, pass->output.values, false);
    if (network->architecture.embedding) {
        dense_forward(pass, &network->wide, pass->indicators, pass->wide.values, false);
        dense_forward(pass, &network->mix, pass->wide.values, pass->output.values, true);
    }
}

void ams_network_settle(Network *network, Pass *pass, const double *x, size_t rows) {
    if (network->architecture.embedding) {
        first_layer_forward(pass, x, rows);
        Normalisation settled = pass->normalisation;
        settled.mean = network->mean;
        settled.inverse_sd = network->inverse_sd;
        pass->kernels->measure_columns(&settled, pass->hidden[0].values);
    }
}

/* ---- Backward ---- */

static void weight_gradient(const Pass *pass, const Dense *dense, const float *in,
                            const float *out_gradient, float *gradient) {
    pass->kernels->product(&(Product){.rows = dense->inputs,
                                      .columns = dense->width,
                                      .depth = pass->rows,
                                      .a = in,
                                      .a_row_stride = 1,
                                      .a_depth_stride = input_width(dense),
                                      .b = out_gradient,
                                      .c = gradient + dense->weights});
}

static void parameter_gradient(const Pass *pass, const Dense *dense, const float *in,
                               const float *out_gradient, float *gradient) {
    static const float ONE = 1;
    weight_gradient(pass, dense, in, out_gradient, gradient);
    pass->kernels->product(&(Product){.rows = 1,
                                      .columns = dense->width,
                                      .depth = pass->rows,
                                      .a = &ONE,
                                      .b = out_gradient,
                                      .c = gradient + dense->bias});
}

static void input_gradient(const Pass *pass, const Dense *dense, const float *out_gradient,
                           float *in_gradient, bool adds) {
    size_t width = input_width(dense);
    if (width > dense->inputs) {
        memset(pass->transposed, 0, dense->outputs * width * sizeof(float));
    }
    pass->kernels->transpose(pass->network->parameters + dense->weights, dense->width,
                             dense->inputs, dense->outputs, pass->transposed, width);
    pass->kernels->product(&(Product){.rows = pass->rows,
                                      .columns = width,
                                      .depth = dense->outputs,
                                      .a = out_gradient,
                                      .a_row_stride = dense->width,
                                      .a_depth_stride = 1,
                                      .b = pass->transposed,
                                      .start = adds ? in_gradient : NULL,
                                      .start_stride = width,
                                      .c = in_gradient});
}

/* Goes back through a layer's activation and its weights, but not into its input. */
static void layer_backward(const Pass *pass, const Dense *dense, const Layer *in,
                           const Layer *layer, float *gradient) {
    pass->kernels->multiply(layer->gradient, layer->slopes, pass->rows * dense->width);
    parameter_gradient(pass, dense, in->values, layer->gradient, gradient);
}

static void gate_backward(const Pass *pass, const Layer *deep, float *gradient) {
    const Network *network = pass->network;
    size_t count = pass->rows * network->excite.width;
    memcpy(pass->gate.gradient, pass->gated.gradient, count * sizeof(float));
    memcpy(deep->gradient, pass->gated.gradient, count * sizeof(float));
    pass->kernels->multiply(pass->gate.gradient, deep->values, count);
    pass->kernels->multiply(deep->gradient, pass->gate.values, count);
    layer_backward(pass, &network->excite, &pass->squeezed, &pass->gate, gradient);
    input_gradient(pass, &network->excite, pass->gate.gradient, pass->squeezed.gradient, false);
    layer_backward(pass, &network->squeeze, deep, &pass->squeezed, gradient);
    input_gradient(pass, &network->squeeze, pass->squeezed.gradient, deep->gradient, true);
}

static void embedding_gradient(const Pass *pass, float *gradient) {
    const Network *network = pass->network;
    const Shape *shape = network->shape;
    size_t size = network->architecture.embedding;
    float *embeddings = gradient + network->embeddings;
    memset(embeddings, 0, network->label_total * size * sizeof *embeddings);
    for (size_t i = 0; i < pass->rows; i++) {
        const float *next = pass->input.gradient + i * input_width(&network->hidden[0]);
        size_t first_label = 0;
        for (size_t j = 0; j < shape->inputs; first_label += shape->label_counts[j++]) {
            if (shape->label_counts[j] == 0) {
                next++;
                continue;
            }
            size_t label = first_label + (size_t)pass->x[i * shape->inputs + j];
            for (size_t k = 0; k < size; k++) {
                embeddings[label * size + k] += *next++;
            }
        }
    }
}

static void deep_backward(const Pass *pass, float *gradient) {
    const Network *network = pass->network;
    bool has_embeddings = network->architecture.embedding > 0;
    for (size_t l = network->architecture.layer_count; l-- > 0;) {
        const Dense *dense = &network->hidden[l];
        const Layer *layer = &pass->hidden[l];
        const Layer *in = l > 0 ? layer - 1 : &pass->input;
        pass->kernels->multiply(layer->gradient, layer->mask, pass->rows * dense->width);
        if (l == 0 && has_embeddings) {
            pass->kernels->normalise_backward(&pass->normalisation, pass->standardised,
                                              layer->gradient, gradient + network->gain,
                                              gradient + network->shift);
        }
        layer_backward(pass, dense, in, layer, gradient);
        if (l > 0 || has_embeddings) {
            input_gradient(pass, dense, layer->gradient, in->gradient, false);
        }
    }
    if (has_embeddings) {
        embedding_gradient(pass, gradient);
    }
}

void ams_network_backward(Pass *pass, float *gradient) {
    const Network *network = pass->network;
    const Layer *deep = &pass->hidden[network->architecture.layer_count - 1];
    const Layer *last = network->architecture.gate ? &pass->gated : deep;
    const float *error = pass->output.gradient;
    if (network->architecture.embedding) {
        weight_gradient(pass, &network->mix, pass->wide.values, error, gradient);
        input_gradient(pass, &network->mix, error, pass->wide.gradient, false);
        parameter_gradient(pass, &network->wide, pass->indicators, pass->wide.gradient, gradient);
    }
    parameter_gradient(pass, &network->output, last->values, error, gradient);
    input_gradient(pass, &network->output, error, last->gradient, false);
    if (network->architecture.gate) {
        gate_backward(pass, deep, gradient);
    }
    deep_backward(pass, gradient);
}
