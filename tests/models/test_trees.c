/* The two growers against brute force, and the coding of labels. */
#include "models/tree/ensembles.h"
#include "models/tree/label_codes.h"
#include "models/tree/oblivious.h"
#include "support/study.h"

#include <string.h>

enum { ROWS = 64, INPUTS = 3, LABELS = 4, WIDTH = INPUTS + LABELS };

/* A number of five levels, a category, and a number that never repeats. */
static const Shape SHAPE = {INPUTS, 1, (size_t[]){0, LABELS, 0}};

typedef struct {
    Random random;
    double x[ROWS * INPUTS], y[ROWS], weights[ROWS];
    const double *columns;
} Bench;

static void set_up(Bench *bench, int seed) {
    Random *random = &bench->random;
    *random = ams_random_stream((uint64_t)seed, 0);
    for (size_t i = 0; i < ROWS; i++) {
        double *x = bench->x + i * INPUTS;
        x[0] = (double)ams_random_below(random, 5);
        x[1] = (double)ams_random_below(random, LABELS);
        x[2] = ams_random_uniform(random);
        bench->y[i] = x[0] / 4 * x[2] + (x[1] == 2) + 0.3 * ams_random_normal(random);
        bench->weights[i] = (double)ams_random_below(random, 4);
    }
    bench->columns = ams_tree_columns(&job->scratch, &SHAPE, bench->x, ROWS);
}

static bool goes_right(const Bench *bench, size_t row, size_t column, double threshold) {
    return bench->columns[row * WIDTH + column] > threshold;
}

/* ---- The common grower ---- */

static Tree grow(const Shape *shape, const double *x, const double *y, const double *weights,
                 size_t rows, Growth growth) {
    Bins bins;
    Tree tree;
    Random random = ams_random_stream(1, 1);
    OK(ams_bins_make(&job->scratch, shape, x, rows, &bins));
    OK(ams_grow_tree(ams_grower_create(&job->scratch, &bins, growth), y, weights, 1, &random,
                     &job->scratch, &tree));
    return tree;
}

/* Minus infinity if a side is too light. */
static double gain_of(const Bench *bench, const Growth *growth, const double *weights,
                      size_t column, double threshold) {
    double weight[2] = {0};
    double sum[2] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        weight[goes_right(bench, i, column, threshold)] += weights[i];
        sum[goes_right(bench, i, column, threshold)] += weights[i] * bench->y[i];
    }
    if (fmin(weight[0], weight[1]) < growth->min_leaf) {
        return -INFINITY;
    }
    return ams_square(sum[0]) / (weight[0] + growth->penalty) +
           ams_square(sum[1]) / (weight[1] + growth->penalty) -
           ams_square(sum[0] + sum[1]) / (weight[0] + weight[1] + growth->penalty);
}

static double best_gain(const Bench *bench, const Growth *growth, const double *weights) {
    double best = -INFINITY;
    for (size_t at = 0; at < (size_t)ROWS * WIDTH; at++) {
        best = fmax(best, gain_of(bench, growth, weights, at % WIDTH, bench->columns[at]));
    }
    return best;
}

/* `weights` are 0 for the rows of other nodes. */
static void check_node(const Bench *bench, const Growth *growth, const Tree *tree, size_t node,
                       size_t depth, const double *weights) {
    double weight = 0;
    double sum = 0;
    double sides[2][ROWS] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        weight += weights[i];
        sum += weights[i] * bench->y[i];
        sides[goes_right(bench, i, tree->column[node], tree->value[node])][i] = weights[i];
    }
    double best = best_gain(bench, growth, weights);
    bool may_split =
        depth < growth->depth && weight >= growth->min_split && best >= growth->min_gain;
    if (tree->left[node] == node) {
        ck_assert(!may_split || growth->random_cuts);
        NEAR(tree->value[node], sum / (weight + growth->penalty), 1e-12);
        return;
    }
    double gain = gain_of(bench, growth, weights, tree->column[node], tree->value[node]);
    ck_assert(may_split && depth < tree->depth && gain >= growth->min_gain);
    ck_assert(growth->random_cuts || gain > best - 1e-8);
    for (size_t side = 0; side < 2; side++) {
        check_node(bench, growth, tree, tree->left[node] + side, depth + 1, sides[side]);
    }
}

static const Growth GROWTHS[] = {
    {.depth = 100, .min_leaf = 1, .min_split = 2, .factor_share = 1},
    {.depth = 2, .min_leaf = 1, .min_split = 2, .factor_share = 1},
    {.depth = 100, .min_leaf = 7, .min_split = 2, .factor_share = 1},
    {.depth = 100, .min_leaf = 1, .min_split = 20, .factor_share = 1},
    {.depth = 6, .min_leaf = 2, .min_split = 2, .factor_share = 1, .penalty = 3, .min_gain = 0.05},
    {.depth = 6, .min_leaf = 3, .min_split = 2, .factor_share = 1, .random_cuts = true},
};

START_TEST(every_node_takes_the_best_cut_that_its_limits_allow) {
    Bench bench;
    set_up(&bench, _i);
    const Growth *growth = &GROWTHS[(size_t)_i % AMS_LENGTH(GROWTHS)];
    Tree tree = grow(&SHAPE, bench.x, bench.y, bench.weights, ROWS, *growth);
    ck_assert_uint_gt(tree.node_count, 3);
    check_node(&bench, growth, &tree, 0, 0, bench.weights);
}
END_TEST

START_TEST(many_values_are_cut_within_a_bin_of_the_best_place) {
    enum { MANY = 3000, EDGE = 1234 };
    const Shape shape = {1, 1, (size_t[]){0}};
    double x[MANY];
    double y[MANY];
    double weights[MANY];
    for (size_t i = 0; i < MANY; i++) {
        size_t rank = i * 7 % MANY;
        x[i] = exp((double)rank / 100); /* skewed, so that bins of equal width would fail */
        y[i] = rank >= EDGE;
        weights[i] = 1;
    }
    Tree tree = grow(&shape, x, y, weights, MANY, GROWTHS[1]);
    NEAR(100 * log(tree.value[0]), EDGE, MANY / 256.0);
}
END_TEST

START_TEST(a_subsample_has_its_size_and_favours_no_row) {
    enum { DRAWS = 2000, COUNT = 10 };
    Random random = ams_random_stream(1, 0);
    double times[COUNT] = {0};
    for (size_t draw = 0; draw < DRAWS; draw++) {
        double weights[COUNT];
        double size = 0;
        ams_draw_subsample(0.3, &random, weights, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            size += weights[i];
            times[i] += weights[i];
        }
        NEAR(size, 3, 0);
    }
    for (size_t i = 0; i < COUNT; i++) {
        NEAR(times[i] / DRAWS, 0.3, 0.04);
    }
}
END_TEST

/* ---- Ordered boosting, done the slow way ---- */

enum { MODELS = 4, DEPTH = 3, LEAVES = 1 << DEPTH };

static const ObliviousPlan PLAN = {ROWS,           2, DEPTH, .penalty = 2, .learning_rate = 0.3,
                                   .ordered = true};

/* Model m is fitted to the first ROWS >> m rows. Model 0 is the result, and the others support it.
 */
typedef struct {
    Bench bench;
    double residuals[MODELS + 1][ROWS];
    size_t leaves[ROWS];
} Reference;

static void steps_of(const Reference *reference, size_t m, const size_t *leaves, double *steps) {
    double rows[LEAVES] = {0};
    double sums[LEAVES] = {0};
    for (size_t i = 0; i < (size_t)ROWS >> m; i++) {
        rows[leaves[i]]++;
        sums[leaves[i]] += reference->residuals[m][i];
    }
    for (size_t i = 0; i < ROWS; i++) {
        steps[i] = sums[leaves[i]] / (rows[leaves[i]] + PLAN.penalty);
    }
}

static void divide(const Reference *reference, size_t column, double threshold, size_t *leaves) {
    for (size_t i = 0; i < ROWS; i++) {
        leaves[i] = 2 * reference->leaves[i] + goes_right(&reference->bench, i, column, threshold);
    }
}

static double ordered_score(const Reference *reference, size_t column, double threshold) {
    size_t leaves[ROWS];
    divide(reference, column, threshold, leaves);
    double product = 0;
    double square = 0;
    for (size_t m = 1; m <= MODELS; m++) {
        double steps[ROWS];
        steps_of(reference, m, leaves, steps);
        for (size_t i = ROWS >> m; i < (size_t)2 * ROWS >> m; i++) {
            product += reference->bench.weights[i] * steps[i] * reference->residuals[m][i];
            square += reference->bench.weights[i] * steps[i] * steps[i];
        }
    }
    return product / sqrt(square);
}

static bool divides_rows(const Bench *bench, size_t column, double threshold) {
    size_t right = 0;
    for (size_t i = 0; i < ROWS; i++) {
        right += goes_right(bench, i, column, threshold);
    }
    return right > 0;
}

/* Follows the first row down the tree. */
static void check_levels(Reference *reference, const Tree *tree) {
    const Bench *bench = &reference->bench;
    for (size_t node = 0; tree->left[node] != node;) {
        size_t column = tree->column[node];
        double chosen = ordered_score(reference, column, tree->value[node]);
        for (size_t at = 0; at < (size_t)ROWS * WIDTH; at++) {
            ck_assert(!divides_rows(bench, at % WIDTH, bench->columns[at]) ||
                      chosen > ordered_score(reference, at % WIDTH, bench->columns[at]) - 1e-3);
        }
        divide(reference, column, tree->value[node], reference->leaves);
        node = tree->left[node] + goes_right(bench, 0, column, tree->value[node]);
    }
}

static void check_and_take_step(Reference *reference, const Tree *tree) {
    double predicted[ROWS] = {0};
    ams_tree_add(tree, reference->bench.columns, WIDTH, ROWS, predicted);
    for (size_t m = 0; m <= MODELS; m++) {
        double steps[ROWS];
        steps_of(reference, m, reference->leaves, steps);
        for (size_t i = 0; i < ROWS; i++) {
            ck_assert(m > 0 || fabs(predicted[i] - PLAN.learning_rate * steps[i]) < 1e-12);
            reference->residuals[m][i] -= PLAN.learning_rate * steps[i];
        }
    }
}

/* Both sequences are the rows as they stand. */
static ObliviousGrower *oblivious_grower(const Bench *bench) {
    Arena *scratch = &job->scratch;
    size_t twice[2 * ROWS];
    for (size_t i = 0; i < AMS_LENGTH(twice); i++) {
        twice[i] = i % ROWS;
    }
    const double *x = ams_gather_rows(scratch, bench->x, INPUTS, twice, AMS_LENGTH(twice));
    const double *y = ams_gather_rows(scratch, bench->y, 1, twice, AMS_LENGTH(twice));
    Bins *bins = AMS_NEW(scratch, 1, Bins);
    ObliviousGrower *grower = NULL;
    OK(ams_bins_make(scratch, &SHAPE, x, AMS_LENGTH(twice), bins));
    OK(ams_oblivious_create(scratch, bins, y, PLAN, &grower));
    return grower;
}

START_TEST(each_level_takes_the_cut_that_best_fits_rows_not_yet_seen) {
    Reference reference;
    Bench *bench = &reference.bench;
    set_up(bench, _i);
    for (size_t at = 0; at < (size_t)(MODELS + 1) * ROWS; at++) {
        reference.residuals[at / ROWS][at % ROWS] = bench->y[at % ROWS];
    }
    ObliviousGrower *grower = oblivious_grower(bench);
    size_t levels = 0;
    for (size_t k = 0; k < 6; k++) {
        Tree tree;
        OK(ams_oblivious_grow(grower, bench->weights, 0, &bench->random, &job->scratch, &tree));
        for (size_t i = 0; i < ROWS; i++) {
            reference.leaves[i] = 0;
        }
        check_levels(&reference, &tree);
        check_and_take_step(&reference, &tree);
        levels += tree.depth;
    }
    ck_assert_uint_gt(levels, 9);
}
END_TEST

START_TEST(a_deep_oblivious_tree_is_no_larger_than_its_rows_need) {
    const ams_dataset *dataset =
        dataset_of(simulated_table(30, 1, 1), STUDY_FACTORS " targets=cost");
    const char *json = json_of(
        model_of("ordered_boost", dataset, "trees=10 depth=16 boosting=plain random_strength=100"));
    ck_assert_uint_lt(strlen(json), 200000);
}
END_TEST

/* ---- Target statistics ---- */

START_TEST(a_label_is_coded_from_earlier_rows_alone) {
    const Shape shape = {2, 1, (size_t[]){4, 2}};
    const Samples samples = {.rows = 5,
                             .factors = 2,
                             .x = (double[]){0, 1, 1, 0, 0, 0, 2, 1, 0, 1},
                             .y = (double[]){8, -10, 4, 20, 12}};
    LabelCodes codes;
    double x[10];
    OK(ams_label_codes_fit(job, &shape, &samples, 2, &job->scratch, &codes));
    OK(ams_label_codes_in_order(job, &codes, &samples, (size_t[]){2, 3, 0, 1, 4}, x));
    ck_assert(codes.coded.label_counts[0] == 0 && codes.coded.label_counts[1] == 2);
    const double *applied =
        ams_label_codes_apply(&job->scratch, &codes, (double[]){0, 1, 1, 0, 2, 0, 3, 0, 0, 0}, 5);
    for (size_t at = 0; at < AMS_LENGTH(x); at++) {
        NEAR(x[at], ((double[]){0, 0, 0, 1, 4.0 / 2, 1, 0, 0, 12.0 / 3, 1})[at], 1e-12);
        NEAR(applied[at], ((double[]){24.0 / 4, 1, -10.0 / 2, 0, 20.0 / 2, 0, 0, 0, 6, 0})[at],
             1e-12);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_node_takes_the_best_cut_that_its_limits_allow, 0,
                        4 * AMS_LENGTH(GROWTHS));
    tcase_add_test(tests, many_values_are_cut_within_a_bin_of_the_best_place);
    tcase_add_test(tests, a_subsample_has_its_size_and_favours_no_row);
    tcase_add_loop_test(tests, each_level_takes_the_cut_that_best_fits_rows_not_yet_seen, 0, 6);
    tcase_add_test(tests, a_deep_oblivious_tree_is_no_larger_than_its_rows_need);
    tcase_add_test(tests, a_label_is_coded_from_earlier_rows_alone);
}
