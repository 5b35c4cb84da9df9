/* Where a network's parameters and working values lie, and how the weights start. */
#include "models/net/network.h"

#include <math.h>

static const float EMBEDDING_RANGE = 0.05F;

static size_t reserve(Network *network, size_t count) {
    size_t place = network->parameter_count;
    network->parameter_count += ams_padded(count, AMS_FLOAT_LANES);
    return place;
}

static Dense dense_layer(Network *network, size_t inputs, size_t outputs) {
    Dense dense = {inputs, outputs, ams_padded(outputs, AMS_FLOAT_LANES), 0, 0};
    dense.weights = reserve(network, inputs * dense.width);
    dense.bias = reserve(network, dense.width);
    return dense;
}

void ams_network_lay_out(Network *network) {
    const Shape *shape = network->shape;
    const Architecture *architecture = &network->architecture;
    size_t units = 0;
    for (size_t j = 0; j < shape->inputs; j++) {
        size_t labels = shape->label_counts[j];
        size_t category_width = architecture->embedding ? architecture->embedding : labels;
        units += labels > 0 ? category_width : 1;
        network->label_total += labels;
    }
    for (size_t l = 0; l < architecture->layer_count; l++) {
        network->hidden[l] = dense_layer(network, units, architecture->hidden[l]);
        units = architecture->hidden[l];
    }
    network->output = dense_layer(network, units, shape->outputs);
    if (architecture->gate) {
        network->squeeze = dense_layer(network, units, architecture->gate);
        network->excite = dense_layer(network, architecture->gate, units);
    }
    if (architecture->embedding) {
        network->embeddings = reserve(network, network->label_total * architecture->embedding);
        network->gain = reserve(network, network->hidden[0].width);
        network->shift = reserve(network, network->hidden[0].width);
        network->wide = dense_layer(network, network->label_total, shape->outputs);
        network->mix = dense_layer(network, shape->outputs, shape->outputs);
    }
}

static float draw_within(Random *random, double limit) {
    return (float)(limit * (2 * ams_random_uniform(random) - 1));
}

/* Glorot and Bengio's uniform rule. */
static void draw_weights(Network *network, const Dense *dense, size_t fan_in, Random *random) {
    for (size_t i = 0; i < dense->inputs; i++) {
        for (size_t j = 0; j < dense->outputs; j++) {
            network->parameters[dense->weights + i * dense->width + j] =
                draw_within(random, sqrt(6 / (double)(fan_in + dense->outputs)));
        }
    }
}

ams_status ams_network_create(Arena *arena, const Shape *shape, const Architecture *architecture,
                              Random *random, Network *network) {
    *network = (Network){.shape = shape, .architecture = *architecture};
    ams_network_lay_out(network);
    network->parameters = AMS_NEW(arena, network->parameter_count, float);
    network->mean = AMS_NEW(arena, network->hidden[0].width, float);
    network->inverse_sd = AMS_NEW(arena, network->hidden[0].width, float);
    AMS_TRY(ams_arena_status(arena));
    for (size_t l = 0; l < architecture->layer_count; l++) {
        draw_weights(network, &network->hidden[l], network->hidden[l].inputs, random);
    }
    draw_weights(network, &network->squeeze, network->squeeze.inputs, random);
    draw_weights(network, &network->excite, network->excite.inputs, random);
    draw_weights(network, &network->wide, network->wide.inputs, random);
    size_t joined = network->output.inputs + network->mix.inputs; /* two halves of one layer */
    draw_weights(network, &network->output, joined, random);
    draw_weights(network, &network->mix, joined, random);
    for (size_t i = 0; i < network->label_total * architecture->embedding; i++) {
        network->parameters[network->embeddings + i] = draw_within(random, EMBEDDING_RANGE);
    }
    for (size_t j = 0; architecture->embedding && j < network->hidden[0].outputs; j++) {
        network->parameters[network->gain + j] = 1;
    }
    return AMS_OK;
}

/* Without training, every layer's slopes go to one array that nothing reads. */
typedef struct {
    Arena *arena;
    size_t rows;
    float *unread;
} Maker;

static Layer make_layer(const Maker *maker, size_t units) {
    size_t count = maker->rows * ams_padded(units, AMS_FLOAT_LANES);
    Layer layer = {.values = AMS_NEW(maker->arena, count, float), .slopes = maker->unread};
    if (!maker->unread) {
        layer.slopes = AMS_NEW(maker->arena, count, float);
        layer.mask = AMS_NEW(maker->arena, count, float);
        layer.gradient = AMS_NEW(maker->arena, count, float);
    }
    return layer;
}

static size_t widest_layer(const Network *network) {
    size_t widest = ams_max_size(network->squeeze.width, network->output.width);
    for (size_t l = 0; l < network->architecture.layer_count; l++) {
        widest = ams_max_size(widest, network->hidden[l].width);
    }
    return widest;
}

ams_status ams_pass_create(Arena *arena, const Network *network, size_t most_rows, bool trains,
                           Pass *pass) {
    size_t widest = widest_layer(network);
    size_t first_width = network->hidden[0].width;
    Maker maker = {arena, most_rows, trains ? NULL : AMS_NEW(arena, most_rows * widest, float)};
    *pass = (Pass){.network = network,
                   .kernels = ams_kernels(),
                   .input = make_layer(&maker, network->hidden[0].inputs),
                   .squeezed = make_layer(&maker, network->squeeze.outputs),
                   .gate = make_layer(&maker, network->excite.outputs),
                   .gated = make_layer(&maker, network->excite.outputs),
                   .wide = make_layer(&maker, network->wide.outputs),
                   .output = make_layer(&maker, network->output.outputs),
                   .indicators = AMS_NEW(
                       arena, most_rows * ams_padded(network->wide.inputs, AMS_FLOAT_LANES), float),
                   .standardised = maker.unread,
                   .normalisation = {0, first_width, network->parameters + network->gain,
                                     network->parameters + network->shift, network->mean,
                                     network->inverse_sd}};
    for (size_t l = 0; l < network->architecture.layer_count; l++) {
        pass->hidden[l] = make_layer(&maker, network->hidden[l].outputs);
    }
    if (trains) {
        size_t longest =
            ams_max_size(widest, ams_padded(network->hidden[0].inputs, AMS_FLOAT_LANES));
        pass->transposed = AMS_NEW(arena, widest * longest, float);
        pass->standardised = AMS_NEW(arena, most_rows * first_width, float);
        pass->normalisation.mean = AMS_NEW(arena, first_width, float);
        pass->normalisation.inverse_sd = AMS_NEW(arena, first_width, float);
    }
    return ams_arena_status(arena);
}
