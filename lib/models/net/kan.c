/* A Kolmogorov-Arnold network of all targets, trained on all rows at once. */
#include "models/learner.h"
#include "models/net/kan_network.h"
#include "optim/gradient.h"
#include "optim/quasi_newton.h"

#include <math.h>

static const OptionSpec OPTIONS[] = {
    {"width", OPTION_INTEGER, "40", "The units in each hidden layer", 1, AMS_KAN_MOST_WIDTH,
     .tuning = "27 40"},
    {"layers", OPTION_INTEGER, "2", "The number of hidden layers; with 0, the factors' effects add",
     0, AMS_KAN_MOST_LAYERS, .tuning = "1 2"},
    {"grid", OPTION_INTEGER, "7", "The intervals of each spline", 1, AMS_KAN_MOST_GRID,
     .tuning = "3 5 7"},
    {"order", OPTION_INTEGER, "2", "The degree of each spline's pieces", 1, AMS_KAN_MOST_ORDER,
     .tuning = "2 3 4"},
    {"optimizer", OPTION_CHOICE, "lbfgs", "The training method", .choices = "lbfgs adam",
     .tuning = "lbfgs adam"},
    {"epochs", OPTION_INTEGER, "80", "The most passes over the training rows", 1, 1e6,
     .tuning = "80 200 1000"},
    {"learning_rate", OPTION_NUMBER, "0.001", "The size of a step of adam; lbfgs finds its own",
     1e-8, 10, .tuning = "0.0001 0.001 0.01"},
    {"penalty", OPTION_NUMBER, "0", "The penalty on the squares of the splines' coefficients", 0,
     1e6, .tuning = "0 0.0001 0.001"},
    {0},
};

typedef struct {
    Job *job;
    KanPass *pass;
    const Samples *samples;
    const double *x;
    double penalty;
    size_t passes, most_passes;
} Objective;

static double loss_at(void *data, const double *weights, double *gradient) {
    Objective *objective = data;
    /* Both trainers poll for cancelling themselves. */
    (void)ams_job_progress(objective->job,
                           (double)objective->passes++ / (double)objective->most_passes);
    return ams_kan_loss(objective->pass, weights, objective->samples, objective->x,
                        objective->penalty, gradient);
}

static ams_status train_by_lbfgs(Job *job, Objective *objective, Kan *kan, double *loss) {
    Minimisation problem = {.function = loss_at,
                            .data = objective,
                            .size = ams_kan_weight_count(kan),
                            .most_evaluations = objective->most_passes,
                            .tolerance = 1e-7};
    return ams_minimise(job, &problem, kan->weights, loss);
}

/* The stepper works in single precision, so it is asked only for each step. */
static ams_status train_by_adam(Job *job, Objective *objective, double rate, Kan *kan,
                                double *loss) {
    size_t count = ams_kan_weight_count(kan);
    double *gradient = AMS_NEW(&job->scratch, count, double);
    float *rounded = AMS_NEW(&job->scratch, count, float);
    float *step = AMS_NEW(&job->scratch, count, float);
    Stepper stepper;
    AMS_TRY(ams_stepper_start(&job->scratch, GRADIENT_ADAM, rate, count, &stepper));
    *loss = loss_at(objective, kan->weights, gradient);
    while (stepper.steps < objective->most_passes && isfinite(*loss)) {
        AMS_TRY(ams_job_poll(job));
        for (size_t k = 0; k < count; k++) {
            rounded[k] = (float)gradient[k];
            step[k] = 0;
        }
        ams_stepper_step(&stepper, rounded, step);
        for (size_t k = 0; k < count; k++) {
            kan->weights[k] += step[k];
        }
        *loss = loss_at(objective, kan->weights, gradient);
    }
    return AMS_OK;
}

/* The targets have a variance of 1, so a far greater loss is worse than no model at all. */
static const double DIVERGED_LOSS = 10;

static ams_status train(Job *job, const Training *training, Kan *kan) {
    const Config *config = training->config;
    const Samples *samples = &training->samples;
    Objective objective = {.job = job,
                           .pass = ams_kan_pass_create(&job->scratch, kan),
                           .samples = samples,
                           .x = ams_indicators(&job->scratch, kan->shape, samples->x, samples->rows,
                                               ams_indicator_width(kan->shape)),
                           .penalty = ams_config_number(config, "penalty"),
                           .most_passes = ams_config_size(config, "epochs")};
    AMS_TRY(ams_arena_status(&job->scratch));
    double loss = 0;
    if (ams_config_is(config, "optimizer", "lbfgs")) {
        return train_by_lbfgs(job, &objective, kan, &loss);
    }
    AMS_TRY(train_by_adam(job, &objective, ams_config_number(config, "learning_rate"), kan, &loss));
    return loss < DIVERGED_LOSS ? AMS_OK
                                : AMS_FAIL(job, AMS_ERROR_NUMERIC,
                                           "the network diverged; lower option 'learning_rate', or "
                                           "set option 'optimizer' to lbfgs");
}

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    Kan kan = {.shape = training->shape,
               .layers = ams_config_size(training->config, "layers"),
               .width = ams_config_size(training->config, "width"),
               .grid = ams_config_size(training->config, "grid"),
               .order = ams_config_size(training->config, "order")};
    Random random = ams_random_stream(training->seed, 0);
    AMS_TRY(ams_kan_start(arena, &random, &kan));
    AMS_TRY(train(job, training, &kan));
    *state = AMS_COPY(arena, &kan, 1, Kan);
    return ams_arena_status(arena);
}

static ams_status predict(Job *job, const void *state, const double *x, size_t rows,
                          const Predicted *predicted) {
    const Kan *kan = state;
    size_t width = ams_indicator_width(kan->shape);
    const double *columns = ams_indicators(&job->scratch, kan->shape, x, rows, width);
    KanPass *pass = ams_kan_pass_create(&job->scratch, kan);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < rows; i++) {
        const double *outputs = ams_kan_forward(pass, kan->weights, columns + i * width);
        for (size_t t = 0; t < kan->shape->outputs; t++) {
            predicted->y[i * kan->shape->outputs + t] = outputs[t];
        }
    }
    return AMS_OK;
}

static void archive_kan(Archive archive, const Shape *shape, void **state) {
    Kan *kan = ams_archive_state(archive, state, sizeof *kan);
    if (!kan) {
        return;
    }
    if (ams_archive_is_loading(archive)) {
        kan->shape = shape;
    }
    ams_archive_size(archive, "layers", &kan->layers, AMS_KAN_MOST_LAYERS);
    ams_archive_size(archive, "width", &kan->width, AMS_KAN_MOST_WIDTH);
    ams_archive_size(archive, "grid", &kan->grid, AMS_KAN_MOST_GRID);
    ams_archive_size(archive, "order", &kan->order, AMS_KAN_MOST_ORDER);
    if (ams_archive_require(archive, kan->grid > 0, "grid")) {
        ams_archive_doubles(archive, "weights", &kan->weights, ams_kan_weight_count(kan));
    }
}

const Learner ams_kan_learner = {
    .kind = {"kan", "Kolmogorov-Arnold network: a learnt spline on every edge",
             AMS_OPTION_TABLES(OPTIONS)},
    .inputs = INPUTS_UNIT,
    .is_joint = true,
    .fit = fit,
    .predict = predict,
    .archive = archive_kan,
    .write_c = ams_kan_write_c,
};
