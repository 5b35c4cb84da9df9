#include "models/net/kan_network.h"
#include "support/study.h"

/* The B-spline on the knots 0, 1, ..., order + 1, by its closed form in truncated powers. */
static double cardinal_spline(size_t order, double x) {
    double sum = 0;
    double coefficient = 1 / tgamma((double)order + 1);
    for (size_t k = 0; k <= order && x < (double)order + 1; k++) {
        sum += coefficient * pow(fmax(x - (double)k, 0), (double)order);
        coefficient *= -(double)(order + 1 - k) / (double)(k + 1);
    }
    return sum;
}

static Kan random_network(const Shape *shape, size_t layers, size_t width, size_t order) {
    Kan kan = {shape, layers, width, 4, order, NULL};
    Random random = ams_random_stream(order, layers);
    OK(ams_kan_start(&job->scratch, &random, &kan));
    for (size_t k = 0; k < ams_kan_weight_count(&kan); k++) {
        kan.weights[k] = ams_random_normal(&random);
    }
    return kan;
}

static double edge_at(const Kan *kan, const double *weights, double reach, double x) {
    size_t splines = kan->grid + kan->order;
    double place = (x + reach) / (2 * reach) * (double)kan->grid + (double)kan->order;
    double sum = weights[splines] * x / (1 + exp(-x));
    for (size_t i = 0; i < splines; i++) {
        sum += weights[i] * cardinal_spline(kan->order, place - (double)i);
    }
    return sum;
}

/* The first edge is steep, so that the second is met on its grid, in its fringe and beyond. */
START_TEST(a_chain_of_two_edges_agrees_with_the_closed_form) {
    const Shape shape = {1, 1, (size_t[]){0}};
    Kan kan = random_network(&shape, 1, 1, (size_t)_i);
    size_t on_edge = kan.grid + kan.order + 1;
    ck_assert_uint_eq(ams_kan_weight_count(&kan), 2 * on_edge);
    for (size_t i = 0; i + 1 < on_edge; i++) {
        kan.weights[i] += 5 * ((double)i - (double)(on_edge - 2) / 2);
    }
    KanPass *pass = ams_kan_pass_create(&job->scratch, &kan);
    for (int step = -10; step <= 210; step++) {
        double x = step / 200.0;
        double hidden = edge_at(&kan, kan.weights, 1, 2 * fmin(fmax(x, 0), 1) - 1);
        NEAR(*ams_kan_forward(pass, kan.weights, &x),
             edge_at(&kan, kan.weights + on_edge, 2, hidden), 1e-9);
    }
}
END_TEST

START_TEST(the_gradient_agrees_with_finite_differences) {
    const Shape shape = {2, 2, (size_t[]){0, 3}};
    const double x[] = {0.1, 0, 0.45, 2, 0.7, 1, 1, 2};
    const Samples samples = {
        .rows = 4, .targets = 2, .y = (double[]){1, -1, NAN, 0.5, 2, 0, -1, 1}};
    Kan kan = random_network(&shape, (size_t)_i % 3, 3, 1 + (size_t)_i / 3);
    size_t count = ams_kan_weight_count(&kan);
    const double *columns =
        ams_indicators(&job->scratch, &shape, x, 4, ams_indicator_width(&shape));
    KanPass *pass = ams_kan_pass_create(&job->scratch, &kan);
    double *gradient = AMS_NEW(&job->scratch, count, double);
    double *unused = AMS_NEW(&job->scratch, count, double);
    ams_kan_loss(pass, kan.weights, &samples, columns, 0.01, gradient);
    for (size_t k = 0; k < count; k++) {
        const double step = 1e-6;
        kan.weights[k] += step;
        double above = ams_kan_loss(pass, kan.weights, &samples, columns, 0.01, unused);
        kan.weights[k] -= 2 * step;
        double below = ams_kan_loss(pass, kan.weights, &samples, columns, 0.01, unused);
        kan.weights[k] += step;
        NEAR(gradient[k], (above - below) / (2 * step), 1e-6 * (1 + fabs(gradient[k])));
    }
}
END_TEST

/* exp(sin(pi a) + b²), from Liu et al., which is a network of one hidden unit. */
static const ams_dataset *composed_function(void) {
    Text text = {.arena = &job->scratch};
    Random random = ams_random_stream(1, 0);
    ams_text_add(&text, "a,b,y\n");
    for (size_t i = 0; i < 200; i++) {
        double a = 2 * ams_random_uniform(&random) - 1;
        double b = 2 * ams_random_uniform(&random) - 1;
        ams_text_add(&text, "%.9f,%.9f,%.9f\n", a, b, exp(sin(M_PI * a) + b * b));
    }
    return dataset_of(table_of(text.data), "factors=a,b targets=y");
}

START_TEST(either_optimizer_learns_a_composed_function) {
    const char *options =
        ams_format(&job->scratch, "intervals=off layers=1 width=5 order=3 %s",
                   _i ? "optimizer=adam epochs=500 learning_rate=0.01" : "epochs=200");
    double y = 0;
    OK(ams_model_eval(ctx, model_of("kan", composed_function(), options), 1, (double[]){0.5, 0.5},
                      2, 1, &y, 1, 1));
    NEAR(y, exp(1.25), 0.05);
}
END_TEST

START_TEST(a_diverging_network_is_an_error) {
    ams_model *model = NULL;
    FAILS(ams_model_fit(ctx, "kan", composed_function(),
                        options_of("optimizer=adam learning_rate=10 epochs=3"), &model),
          AMS_ERROR_NUMERIC, "diverged", "learning_rate");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_chain_of_two_edges_agrees_with_the_closed_form, 1,
                        AMS_KAN_MOST_ORDER + 1);
    tcase_add_loop_test(tests, the_gradient_agrees_with_finite_differences, 0, 12);
    tcase_add_loop_test(tests, either_optimizer_learns_a_composed_function, 0, 2);
    tcase_add_test(tests, a_diverging_network_is_an_error);
}
