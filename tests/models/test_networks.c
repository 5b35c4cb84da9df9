#include "models/net/loss.h"
#include "support/study.h"

enum { ROWS = 7, INPUTS = 4, OUTPUTS = 2, ARCHITECTURES = 3, ACTIVATIONS = 4, LOSSES = 3 };

static const Shape SHAPE = {INPUTS, OUTPUTS, (size_t[]){0, 3, 0, 2}};

/* A small network with dropout, on a batch with a gap. */
typedef struct {
    Network network;
    Pass pass;
    Training training;
    Loss loss;
    double x[ROWS * INPUTS], y[ROWS * OUTPUTS], measured[ROWS * OUTPUTS];
} Bench;

static void set_biases(Network *network, const Dense *dense, Random *random) {
    for (size_t j = 0; j < dense->outputs; j++) {
        network->parameters[dense->bias + j] = (float)(0.05 + 0.2 * ams_random_uniform(random));
    }
}

static void set_up(Bench *bench, const Architecture *architecture, LossType type) {
    static const Scale SCALES[] = {{10, 2}, {50, 9}};
    Random random = ams_random_stream(1, 0);
    OK(ams_network_create(&job->scratch, &SHAPE, architecture, &random, &bench->network));
    OK(ams_pass_create(&job->scratch, &bench->network, ROWS, true, &bench->pass));
    bench->pass.dropout = 0.2F;
    for (size_t l = 0; l < architecture->layer_count;
         l++) { /* a zero bias can sit right on a kink */
        set_biases(&bench->network, &bench->network.hidden[l], &random);
    }
    set_biases(&bench->network, &bench->network.squeeze, &random);
    for (size_t at = 0; at < AMS_LENGTH(bench->x); at++) {
        size_t labels = SHAPE.label_counts[at % INPUTS];
        bench->x[at] =
            labels ? (double)ams_random_below(&random, labels) : ams_random_normal(&random);
    }
    for (size_t at = 0; at < AMS_LENGTH(bench->y); at++) {
        bench->y[at] = at == 3 ? NAN : ams_random_normal(&random);
        bench->measured[at] = ams_unscaled(SCALES[at % OUTPUTS], bench->y[at]);
    }
    bench->training = (Training){.samples = {.rows = ROWS, .targets = OUTPUTS, .y = bench->y},
                                 .measured = bench->measured,
                                 .scales = SCALES};
    bench->loss = (Loss){&bench->training,
                         AMS_COPY(&job->scratch, ((LossType[]){type, type}), OUTPUTS, LossType)};
}

static double loss_of(Bench *bench) {
    static Random masks;
    LossSums sums = {0};
    masks = ams_random_stream(2, 0); /* the same units drop out every time */
    bench->pass.random = &masks;
    ams_network_forward(&bench->pass, bench->x, ROWS);
    ams_loss_add(&bench->loss, &bench->pass, (size_t[]){0, 1, 2, 3, 4, 5, 6}, &sums);
    return sums.loss / (ROWS * OUTPUTS);
}

static double loss_moved(Bench *bench, size_t k, float step) {
    float kept = bench->network.parameters[k];
    bench->network.parameters[k] += step;
    double loss = loss_of(bench);
    bench->network.parameters[k] = kept;
    return loss;
}

static double central_difference(Bench *bench, size_t k, float step) {
    return (loss_moved(bench, k, step) - loss_moved(bench, k, -step)) / (2 * step);
}

/* A long step may cross a kink of ReLU or of the loss, and a short one suffers from rounding, so a
 * gradient must match at one of several. */
static void check_gradient(Bench *bench, size_t k, double gradient) {
    static const float STEPS[] = {2e-3F, 5e-4F, 1.2e-4F, 3e-5F};
    for (size_t i = 0; i < AMS_LENGTH(STEPS); i++) {
        if (fabs(gradient - central_difference(bench, k, STEPS[i])) <=
            0.005 * fabs(gradient) + 2e-7 / STEPS[i]) {
            return;
        }
    }
    ck_abort_msg("%s: parameter %zu has gradient %g, not %g", bench->pass.kernels->name, k,
                 gradient, central_difference(bench, k, STEPS[0]));
}

START_TEST(gradients_match_finite_differences) {
    size_t form = (size_t)_i % ARCHITECTURES;
    Architecture architecture = {{18, 7, 5},
                                 2 + form % 2,
                                 (Activation)(_i / ARCHITECTURES % ACTIVATIONS),
                                 form > 0 ? 3 : 0,
                                 form > 1 ? 4 : 0};
    Bench bench;
    set_up(&bench, &architecture, (LossType)(_i / (ARCHITECTURES * ACTIVATIONS)));
    float *gradient = AMS_NEW(&job->scratch, bench.network.parameter_count, float);
    for (size_t set = 0; (bench.pass.kernels = ams_kernels_at(set)); set++) {
        loss_of(&bench);
        ams_network_backward(&bench.pass, gradient);
        size_t sizeable = 0;
        for (size_t k = 0; k < bench.network.parameter_count; k++) {
            check_gradient(&bench, k, gradient[k]);
            sizeable += fabsf(gradient[k]) > 1e-2;
        }
        ck_assert_uint_gt(sizeable, 20);
    }
}
END_TEST

static const float *parameters_at(const Network *network, size_t place) {
    return network->parameters + place;
}

static void plain_dense(const Network *network, const Dense *dense, const double *in, double *out) {
    for (size_t j = 0; j < dense->outputs; j++) {
        out[j] = parameters_at(network, dense->bias)[j];
        for (size_t i = 0; i < dense->inputs; i++) {
            out[j] += in[i] * parameters_at(network, dense->weights)[i * dense->width + j];
        }
    }
}

/* Eqs. 8 to 15, written out for the setting (0.3, label 2, -1.1, label 1). */
START_TEST(the_forward_pass_follows_the_papers_equations) {
    Bench bench;
    set_up(&bench, &(Architecture){{6, 5}, 2, ACTIVATION_RELU, 1, 3}, LOSS_MSE);
    Network *net = &bench.network;
    Pass pass;
    OK(ams_pass_create(&job->scratch, net, ROWS, false, &pass));
    ams_network_settle(net, &pass, bench.x, ROWS);
    ams_network_forward(&pass, (double[]){0.3, 2, -1.1, 1}, 1);

    const float *embeddings = parameters_at(net, net->embeddings);
    double h1[6] = {0}, h2[5] = {0}, s[3] = {0}, g[5] = {0}, wide[2] = {0}, deep_y[2] = {0},
           wide_y[2] = {0};
    plain_dense(net, &net->hidden[0], (double[]){0.3, embeddings[2], -1.1, embeddings[4]}, h1);
    for (size_t j = 0; j < 6; j++) {
        h1[j] = (fmax(h1[j], 0) - net->mean[j]) * net->inverse_sd[j];
    }
    plain_dense(net, &net->hidden[1], h1, h2);
    for (size_t j = 0; j < 5; j++) {
        h2[j] = fmax(h2[j], 0);
    }
    plain_dense(net, &net->squeeze, h2, s);
    plain_dense(net, &net->excite, (double[]){fmax(s[0], 0), fmax(s[1], 0), fmax(s[2], 0)}, g);
    for (size_t j = 0; j < 5; j++) {
        h2[j] /= 1 + exp(-g[j]);
    }
    plain_dense(net, &net->wide, (double[]){0, 0, 1, 0, 1}, wide);
    plain_dense(net, &net->output, h2, deep_y);
    plain_dense(net, &net->mix, wide, wide_y);
    NEAR(pass.output.values[0], deep_y[0] + wide_y[0], 1e-5);
    NEAR(pass.output.values[1], deep_y[1] + wide_y[1], 1e-5);
}
END_TEST

static const ams_result *summary_with(const char *kind, const char *options) {
    const char *all = ams_format(&job->scratch, "intervals=off %s", options);
    return summary_of(model_of(kind, dataset_of(simulated_table(60, 1, 1), STUDY_COLUMNS), all));
}

START_TEST(every_optimizer_activation_and_loss_learns) {
    static const char *const CHOICES[] = {"optimizer=adam",
                                          "optimizer=adamw",
                                          "optimizer=adamax",
                                          "optimizer=rmsprop",
                                          "optimizer=adagrad",
                                          "optimizer=sgd loss=mse",
                                          "activation=tanh",
                                          "activation=selu",
                                          "activation=elu",
                                          "loss=mae",
                                          "loss=mape",
                                          "hidden=40,24,8 batch_size=7",
                                          "hidden=9 gate=1 dropout=0"};
    for (size_t i = 0; i < AMS_LENGTH(CHOICES); i++) {
        double r2 = number_at(table_in(summary_with("se_wdnn", CHOICES[i]), "training"), 0, "r2");
        ck_assert_msg(r2 > 0.9, "%s: R² %g", CHOICES[i], r2);
    }
}
END_TEST

START_TEST(early_stopping_ends_patience_epochs_after_the_best) {
    const ams_table *curve =
        table_in(summary_with("wdnn", "patience=6 epochs=2000"), "learning_curve");
    size_t best = 0;
    for (size_t epoch = 0; epoch < ams_table_row_count(curve); epoch++) {
        best =
            number_at(curve, epoch, "validation_loss") < number_at(curve, best, "validation_loss")
                ? epoch
                : best;
    }
    ck_assert_uint_eq(ams_table_row_count(curve), best + 1 + 6);
    NEAR(number_at(curve, best, "validation_mape_pct"),
         100 * number_at(curve, best, "validation_loss"), 1e-9);

    curve = table_in(summary_with("ffn", "patience=0 epochs=40"), "learning_curve");
    ck_assert(ams_table_row_count(curve) == 40 && isnan(number_at(curve, 39, "validation_loss")));
    ck_assert_double_lt(number_at(curve, 39, "train_mae"), number_at(curve, 0, "train_mae") / 2);
}
END_TEST

START_TEST(bad_requests_are_explained) {
    const ams_dataset *zero =
        dataset_of(table_of("x,y\n1,0\n2,1\n3,2\n4,4\n"), "factors=x targets=y");
    ams_model *model = NULL;
    FAILS(ams_model_fit(ctx, "ffn", zero, options_of("loss=mape"), &model), AMS_ERROR_DATA, "'y'",
          "zero");
    FAILS(ams_model_fit(ctx, "ffn", zero, options_of("hidden=8,x"), &model), AMS_ERROR_OPTION,
          "'hidden'");
    FAILS(ams_model_fit(ctx, "ffn", zero, options_of("gate=8"), &model), AMS_ERROR_OPTION,
          "se_wdnn");
    FAILS(ams_model_fit(ctx, "wdnn", zero, options_of("optimizer=sgd learning_rate=10"), &model),
          AMS_ERROR_NUMERIC, "learning_rate");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, gradients_match_finite_differences, 0,
                        ARCHITECTURES * ACTIVATIONS * LOSSES);
    tcase_add_test(tests, the_forward_pass_follows_the_papers_equations);
    tcase_add_test(tests, every_optimizer_activation_and_loss_learns);
    tcase_add_test(tests, early_stopping_ends_patience_epochs_after_the_best);
    tcase_add_test(tests, bad_requests_are_explained);
}
