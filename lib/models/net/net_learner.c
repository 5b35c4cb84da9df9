#include "models/net/net_learner.h"

#include "models/net/train.h"

#include <math.h>

enum { ROWS_AT_ONCE = 16, MOST_EPOCHS = 1000000 };

/* In the order of Activation. */
static const char *const ACTIVATIONS[] = {"relu", "tanh", "selu", "elu"};

const OptionSpec ams_net_options[] = {
    {"activation", OPTION_CHOICE, "relu", "The function of the hidden layers",
     .choices = "relu tanh selu elu", .tuning = "relu tanh selu elu"},
    {"dropout", OPTION_NUMBER, "0.1", "The share of hidden units silenced in each training row", 0,
     0.9, .tuning = "0..0.5"},
    {"loss", OPTION_CHOICE, "auto",
     "What training lowers; auto is mape for a positive target, else mse",
     .choices = "auto mape mse mae"},
    {"learning_rate", OPTION_NUMBER, "0.01", "The size of a gradient step", 1e-8, 10,
     .tuning = "log 0.0001..0.01"},
    {"epochs", OPTION_INTEGER, "125", "Passes over the training rows", .low = 1,
     .high = MOST_EPOCHS},
    {"batch_size", OPTION_INTEGER, "16", "The most rows in a gradient step", 2, 1e6,
     .tuning = "2..32"},
    {"validation", OPTION_NUMBER, NULL,
     "The share of the settings kept back to watch; by default 0.15 with early stopping, else 0",
     .low = 0, .high = 0.9},
    {"averaging", OPTION_NUMBER, "0.25",
     "Without early stopping, the last share of the epochs whose weights are averaged", .low = 0,
     .high = 1},
    {0},
};

const OptionSpec ams_wide_deep_options[] = {
    AMS_OPTION_HIDDEN("128,64"),
    {"embedding", OPTION_INTEGER, "4", "The size of each category's embedding", .low = 1,
     .high = AMS_MOST_UNITS},
    AMS_OPTION_OPTIMIZER("nadam", "adam rmsprop nadam adagrad adamw"),
    AMS_OPTION_PATIENCE("0"),
    {0},
};

static ams_status read_layers(Job *job, const char *text, Architecture *architecture) {
    const char **sizes = NULL;
    size_t count = ams_split(&job->scratch, text, ',', &sizes);
    bool valid = count > 0 && count <= AMS_MOST_LAYERS;
    for (size_t l = 0; valid && l < count; l++) {
        double units = 0;
        valid = ams_number_parse(sizes[l], &units) && units >= 1 && units <= AMS_MOST_UNITS &&
                units == floor(units);
        architecture->hidden[l] = valid ? (size_t)units : 0;
    }
    if (!valid) {
        return AMS_FAIL(
            job, AMS_ERROR_OPTION,
            "option 'hidden' must list 1 to %d layers of 1 to %d units, as in 128,64; not '%s'",
            AMS_MOST_LAYERS, AMS_MOST_UNITS, text);
    }
    architecture->layer_count = count;
    return AMS_OK;
}

ams_status ams_net_fit(Job *job, const Training *training, Arena *arena, void **state) {
    const Config *config = training->config;
    Architecture architecture = {.activation = (Activation)ams_config_size(config, "activation"),
                                 .embedding = ams_config_size(config, "embedding"),
                                 .gate = ams_config_size(config, "gate")};
    AMS_TRY(read_layers(job, ams_config_text(config, "hidden"), &architecture));
    *state = AMS_NEW(arena, 1, TrainedNetwork);
    AMS_TRY(ams_arena_status(arena));
    return ams_network_train(job, training, &architecture, arena, *state);
}

ams_status ams_net_predict(Job *job, const void *state, const double *x, size_t rows,
                           const Predicted *predicted) {
    const Network *network = &((const TrainedNetwork *)state)->network;
    size_t outputs = network->shape->outputs;
    Pass pass;
    AMS_TRY(
        ams_pass_create(&job->scratch, network, ams_min_size(rows, ROWS_AT_ONCE), false, &pass));
    for (size_t first = 0; first < rows; first += ROWS_AT_ONCE) {
        ams_network_forward(&pass, x + first * network->shape->inputs,
                            ams_min_size(ROWS_AT_ONCE, rows - first));
        for (size_t i = 0; i < pass.rows; i++) {
            for (size_t t = 0; t < outputs; t++) {
                predicted->y[(first + i) * outputs + t] =
                    pass.output.values[i * network->output.width + t];
            }
        }
    }
    return AMS_OK;
}

ams_status ams_net_gate(Job *job, const void *state, const double *x, size_t rows, double **weights,
                        size_t *channels) {
    const Network *network = &((const TrainedNetwork *)state)->network;
    Pass pass;
    *channels = network->excite.outputs;
    *weights = AMS_NEW(&job->scratch, rows * *channels, double);
    AMS_TRY(ams_pass_create(&job->scratch, network, 1, false, &pass));
    for (size_t i = 0; i < rows; i++) {
        ams_network_forward(&pass, x + i * network->shape->inputs, 1);
        for (size_t c = 0; c < *channels; c++) {
            (*weights)[i * *channels + c] = pass.gate.values[c];
        }
    }
    return AMS_OK;
}

static void archive_architecture(Archive archive, Architecture *architecture) {
    size_t *loaded = NULL;
    AMS_ARCHIVE_LIST(archive, "hidden", loaded, architecture->layer_count);
    size_t count = architecture->layer_count;
    for (size_t l = 0; l < count && l < AMS_MOST_LAYERS; l++) {
        Archive layer = ams_archive_item(archive, "hidden", l);
        ams_archive_size(layer, "units", &architecture->hidden[l], AMS_MOST_UNITS);
    }
    ams_archive_require(archive, count > 0 && count <= AMS_MOST_LAYERS, "hidden");
    architecture->activation = ams_archive_choice(archive, "activation", architecture->activation,
                                                  ACTIVATIONS, AMS_LENGTH(ACTIVATIONS));
    ams_archive_size(archive, "embedding", &architecture->embedding, AMS_MOST_UNITS);
    ams_archive_size(archive, "gate", &architecture->gate, AMS_MOST_UNITS);
}

void ams_net_archive(Archive archive, const Shape *shape, void **state) {
    TrainedNetwork *trained = ams_archive_state(archive, state, sizeof *trained);
    if (!trained) {
        return;
    }
    Network *network = &trained->network;
    Architecture architecture = network->architecture;
    archive_architecture(archive, &architecture);
    if (ams_archive_is_loading(archive) && ams_archive_ok(archive)) {
        *network = (Network){.shape = shape, .architecture = architecture};
        ams_network_lay_out(network);
    }
    ams_archive_floats(archive, "parameters", &network->parameters, network->parameter_count);
    ams_archive_floats(archive, "mean", &network->mean, network->hidden[0].width);
    ams_archive_floats(archive, "inverse_sd", &network->inverse_sd, network->hidden[0].width);
    ams_archive_size(archive, "epochs", &trained->epochs, MOST_EPOCHS);
    ams_archive_gappy(archive, "learning_curve", &trained->curve,
                      trained->epochs * AMS_CURVE_COLUMNS);
}

void ams_net_describe(Job *job, const void *state, const Legend *legend, ams_result *result) {
    (void)job, (void)legend;
    ams_table *table =
        ams_result_continue(result, "learning_curve", "errors after each epoch, over all targets",
                            "epoch train_loss train_mae train_mape_pct validation_loss "
                            "validation_mae validation_mape_pct");
    const TrainedNetwork *trained = state;
    for (size_t epoch = 0; epoch < trained->epochs; epoch++) {
        ams_table_put_count(table, epoch + 1);
        for (size_t k = 0; k < AMS_CURVE_COLUMNS; k++) {
            ams_table_put_number(table, trained->curve[epoch * AMS_CURVE_COLUMNS + k]);
        }
    }
}
