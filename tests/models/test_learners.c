/* The baseline kinds against their namesakes, and against the conditions that define them. */
#include "base/random.h"
#include "models/kernel/svr_solver.h"
#include "support/study.h"
#include "tensor/kernels.h"

#include <string.h>

#define COLUMNS "factors=speed,layer,material targets=y"

/* Simulated. No two rows share a number, so no cuts or distances tie. */
static const char STUDY[] =
    "speed,layer,material,y\n"
    "90,0.237,A,44.57\n70,0.285,B,31.35\n50,0.288,C,29.65\n113,0.254,A,36.32\n"
    "32,0.122,B,39.26\n110,0.186,C,27.18\n69,0.159,A,46.7\n46,0.265,B,32.86\n"
    "76,0.12,C,34.3\n23,0.231,A,45.47\n64,0.241,B,34.57\n27,0.137,C,35.02\n"
    "51,0.143,A,48.5\n59,0.116,B,41.98\n109,0.124,C,29.59\n20,0.223,A,44.88\n"
    "55,0.278,B,34.45\n30,0.155,C,33.48\n63,0.267,A,45.9\n111,0.283,B,29.93\n"
    "57,0.129,C,35.31\n106,0.156,A,43.58\n22,0.177,B,35.49\n112,0.235,C,23.7\n";
static const char NEW_ROWS[] = "speed,layer,material\n33,0.15,A\n71,0.28,B\n125,0.2,C\n";

/* The first three predictions of scikit-learn 1.9.1, XGBoost 2.1.4 and CatBoost 1.2.10, given the
 * standardised target and scaled inputs. CatBoost's bootstrap was off. */
static const struct {
    const char *kind, *options, *rows;
    double expected[3];
} PEERS[] = {
    {"svr", "tolerance=1e-9", NEW_ROWS, {46.53261, 32.22347, 26.91650}},
    {"svr", "tolerance=1e-9 kernel=linear c=10", NEW_ROWS, {48.58307, 32.13174, 26.68396}},
    {"svr",
     "tolerance=1e-9 kernel=polynomial degree=2 gamma=0.5 epsilon=0.05",
     NEW_ROWS,
     {47.33275, 32.29553, 25.31207}},
    {"knn", "", NEW_ROWS, {46.29000, 32.63200, 30.01600}},
    {"knn", "neighbours=10 weighting=distance", NEW_ROWS, {44.89878, 32.61221, 29.54695}},
    {"lasso", "alpha=0.05", NEW_ROWS, {47.09587, 32.49466, 28.20448}},
    {"gbr", "trees=20", STUDY, {43.75710, 32.40697, 31.72940}},
    {"xgb",
     "trees=20 depth=3 learning_rate=0.2 subsample=1 penalty=2 min_gain=0.05 min_leaf=2",
     STUDY,
     {44.76994, 31.85570, 30.85743}},
    {"xgb",
     "trees=20 depth=3 learning_rate=0.2 subsample=1 loss=huber",
     STUDY,
     {44.68425, 31.95758, 30.00822}},
    {"ordered_boost",
     "trees=10 depth=2 learning_rate=0.2 subsample=1 boosting=plain random_strength=0 one_hot=3",
     STUDY,
     {42.45486, 34.29071, 33.57804}},
};

static const ams_table *predict(const ams_model *model, const char *rows) {
    return table_in(predictions_of(model, table_of(rows), ""), "predictions");
}

static const ams_model *study_model(const char *kind, const char *options) {
    return model_of(kind, dataset_of(table_of(STUDY), COLUMNS), options);
}

START_TEST(agrees_with_its_namesake) {
    const ams_table *predictions =
        predict(study_model(PEERS[_i].kind, PEERS[_i].options), PEERS[_i].rows);
    for (size_t i = 0; i < 3; i++) {
        NEAR(number_at(predictions, i, "y"), PEERS[_i].expected[i], 2e-4);
    }
}
END_TEST

START_TEST(the_huber_loss_needs_a_penalty) {
    ams_model *model = NULL;
    FAILS(ams_model_fit(ctx, "xgb", dataset_of(table_of(STUDY), COLUMNS),
                        options_of("loss=huber penalty=0"), &model),
          AMS_ERROR_OPTION, "huber", "'penalty'");
}
END_TEST

/* ---- Support vectors ---- */

enum { POINTS = 40 };

static double likeness(const double *x, size_t i, size_t j) {
    return exp(-ams_square(x[i] - x[j]));
}

static void likeness_row(const void *x, size_t row, double *out) {
    for (size_t j = 0; j < POINTS; j++) {
        out[j] = likeness(x, row, j);
    }
}

/* A row inside the tube has no coefficient, and one outside it has the largest. */
static void check_optimal(const SvrProblem *problem, const double *b, double bias) {
    double total = 0;
    for (size_t i = 0; i < POINTS; i++) {
        double residual = problem->y[i] - bias;
        for (size_t j = 0; j < POINTS; j++) {
            residual -= b[j] * likeness(problem->data, i, j);
        }
        ck_assert(fabs(b[i]) <= problem->cost);
        ck_assert(b[i] == 0 || copysign(1, b[i]) * residual > problem->epsilon - 1e-6);
        ck_assert(fabs(b[i]) == problem->cost || fabs(residual) < problem->epsilon + 1e-6);
        total += b[i];
    }
    NEAR(total, 0, 1e-9);
}

START_TEST(support_vectors_are_optimal_with_replicates_and_any_cache) {
    Random random = ams_random_stream((uint64_t)_i, 0);
    double x[POINTS];
    double y[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        x[i] = (double)ams_random_below(&random, 25) / 4;
        y[i] = sin(x[i]) + 0.3 * ams_random_normal(&random);
    }
    SvrProblem problem = {POINTS, y,     pow(10, _i % 4 - 1), 0.1 * (_i % 3), 1e-7, likeness_row, x,
                          POINTS, POINTS};
    double b[2][POINTS] = {0};
    double bias = 0;
    OK(ams_svr_solve(job, &problem, b[0], &bias));
    check_optimal(&problem, b[0], bias);
    problem.cached_rows = 1 + (size_t)_i;
    OK(ams_svr_solve(job, &problem, b[1], &bias));
    ck_assert_mem_eq(b[0], b[1], sizeof b[0]);
}
END_TEST

START_TEST(a_tube_that_holds_every_row_gives_a_constant_that_reloads) {
    ams_model *loaded = NULL;
    OK(ams_model_from_json(ctx, json_of(study_model("svr", "epsilon=5")), &loaded));
    const ams_table *predictions = predict(KEEP(loaded, ams_model_free), NEW_ROWS);
    for (size_t i = 0; i < 3; i++) {
        NEAR(number_at(predictions, i, "y"), (48.5 + 23.7) / 2, 1e-9);
    }
}
END_TEST

START_TEST(each_gaussian_kernel_agrees_with_exp) {
    for (size_t set = 0; ams_kernels_at(set); set++) {
        double values[POINTS + 3] = {1e300};
        for (size_t i = 1; i < AMS_LENGTH(values); i++) {
            values[i] = (double)(i - 1);
        }
        ams_kernels_at(set)->gaussian(values, 0.7, AMS_LENGTH(values));
        NEAR(values[0], 0, 1e-40);
        for (size_t i = 1; i < AMS_LENGTH(values); i++) {
            NEAR(values[i] / exp(-0.7 * (double)(i - 1)), 1, 1e-13);
        }
    }
}
END_TEST

/* ---- Neighbours ---- */

static double knn_at(const char *rows, const char *options, double x) {
    double y = 0;
    const ams_model *model =
        model_of("knn", dataset_of(table_of(rows), "factors=x targets=y"), options);
    OK(ams_model_eval(ctx, model, 1, &x, 1, 1, &y, 1, 1));
    return y;
}

START_TEST(tied_neighbours_share_a_place_in_any_order) {
    static const char *const ORDERS[] = {"x,y\n0.1,1\n0.2,10\n0.3,7\n0.8,50\n",
                                         "x,y\n0.8,50\n0.3,7\n0.2,10\n0.1,1\n"};
    NEAR(knn_at(ORDERS[_i], "neighbours=2", 0.2), (10 + (1 + 7) / 2.0) / 2, 1e-12);
    NEAR(knn_at(ORDERS[_i], "neighbours=9", 0.2), 17, 1e-12);
    NEAR(knn_at(ORDERS[_i], "neighbours=3 weighting=distance", 0.2), 10, 1e-12);
}
END_TEST

/* ---- The lasso ---- */

static double slope_of(const ams_model *model, const char *term) {
    const ams_table *table = table_in(summary_of(model), "coefficients");
    return number_at(table, row_where(table, "term", term), "coefficient");
}

/* On an orthogonal design, each slope is that of least squares, moved alpha towards zero. */
START_TEST(the_lasso_thresholds_orthogonal_slopes) {
    const ams_table *table = table_of("a,b,y\n-1,-1,-7\n-1,1,-1\n1,-1,1\n1,1,7\n");
    const ams_dataset *dataset = dataset_of(table, "factors=a,b targets=y");
    const ams_model *light = model_of("lasso", dataset, "alpha=0.2"); /* the deviation of y is 5 */
    const ams_model *heavy = model_of("lasso", dataset, "alpha=0.7");
    NEAR(slope_of(light, "a"), 4 - 1, 1e-9);
    NEAR(slope_of(light, "b"), 3 - 1, 1e-9);
    NEAR(slope_of(heavy, "a"), 4 - 3.5, 1e-9);
    ck_assert(slope_of(heavy, "b") == 0);
}
END_TEST

START_TEST(the_lasso_chooses_its_penalty_by_the_noise) {
    enum { ROWS = 60 };
    const ams_table *table = simulated_table(ROWS, 0, 1);
    Random random = ams_random_stream(2, 0);
    double exact[ROWS];
    double noise[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        exact[i] = 3 * number_at(table, i, "speed");
        noise[i] = ams_random_normal(&random);
    }
    table = with_column(with_column(table, "exact", exact), "noise", noise);
    const ams_model *of_exact =
        model_of("lasso", dataset_of(table, STUDY_FACTORS " targets=exact"), "");
    const ams_model *of_noise =
        model_of("lasso", dataset_of(table, STUDY_FACTORS " targets=noise"), "");
    NEAR(slope_of(of_exact, "speed"), 3, 0.01);
    ck_assert(slope_of(of_exact, "layer") == 0);
    ck_assert_double_lt(number_at(table_in(summary_of(of_noise), "training"), 0, "r2"), 0.05);
}
END_TEST

/* ---- AdaBoost ---- */

static double training_rmse(const ams_model *model) {
    return number_at(table_in(summary_of(model), "training"), 0, "rmse");
}

/* Small trees on evenly drawn rows all make much the same cuts. */
START_TEST(adaboost_moves_on_to_the_rows_that_fit_badly) {
    const char *loss = (const char *[]){"linear", "square", "exponential"}[_i];
    const ams_dataset *dataset =
        dataset_of(simulated_table(120, 0, 1), STUDY_FACTORS " targets=strength");
    const char *options = "intervals=off loss=%s learning_rate=%g";
    double still = training_rmse(
        model_of("adaboost", dataset, ams_format(&job->scratch, options, loss, 1e-6)));
    double moving =
        training_rmse(model_of("adaboost", dataset, ams_format(&job->scratch, options, loss, 1.0)));
    ck_assert_double_lt(moving, 0.9 * still);
}
END_TEST

/* With pure leaves every tree gives one of the measured values, and so does a median, unlike a
 * mean. */
START_TEST(adaboost_takes_a_median) {
    const ams_table *predictions = predict(study_model("adaboost", "depth=0"), NEW_ROWS);
    for (size_t i = 0; i < 3; i++) {
        double value = ams_number_round(number_at(predictions, i, "y"), 12);
        const char *cell = ams_format(&job->scratch, ",%s\n", ams_number_exact(value).text);
        ck_assert_msg(strstr(STUDY, cell), "%s was not measured", cell);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, agrees_with_its_namesake, 0, AMS_LENGTH(PEERS));
    tcase_add_test(tests, the_huber_loss_needs_a_penalty);
    tcase_add_loop_test(tests, support_vectors_are_optimal_with_replicates_and_any_cache, 0, 12);
    tcase_add_test(tests, a_tube_that_holds_every_row_gives_a_constant_that_reloads);
    tcase_add_test(tests, each_gaussian_kernel_agrees_with_exp);
    tcase_add_loop_test(tests, tied_neighbours_share_a_place_in_any_order, 0, 2);
    tcase_add_test(tests, the_lasso_thresholds_orthogonal_slopes);
    tcase_add_test(tests, the_lasso_chooses_its_penalty_by_the_noise);
    tcase_add_loop_test(tests, adaboost_moves_on_to_the_rows_that_fit_badly, 0, 3);
    tcase_add_test(tests, adaboost_takes_a_median);
}
