/* GWO and SMA are drawn to the origin, so every test function has its minimum elsewhere. */
#include "optim/swarm/swarm.h"
#include "support/harness.h"

enum { SIZE = 10, AGENTS = 50, ITERATIONS = 1000, SEEDS = 5, BOUND = 10 };

static const Swarm *const SWARMS[] = {&ams_grey_wolves, &ams_slime_mould, &ams_gravitational_search,
                                      &ams_flower_pollination, &ams_krill_herd};

static double sphere(const double *z) {
    double sum = 0;
    for (size_t d = 0; d < SIZE; d++) {
        sum += z[d] * z[d];
    }
    return sum;
}

static double rosenbrock(const double *z) {
    double sum = 0;
    for (size_t d = 0; d + 1 < SIZE; d++) {
        sum += 100 * ams_square(z[d + 1] + 1 - ams_square(z[d] + 1)) + z[d] * z[d];
    }
    return sum;
}

static double rastrigin(const double *z) {
    double sum = sphere(z);
    for (size_t d = 0; d < SIZE; d++) {
        sum += 10 * (1 - cos(2 * M_PI * z[d]));
    }
    return sum;
}

static double flat(const double *z) {
    (void)z;
    return 0;
}

typedef struct {
    double (*function)(const double *z);
    double minimum[SIZE];
    size_t evaluations;
    bool left_the_box;
} Shifted;

static double shifted_cost(void *data, const double *x) {
    Shifted *shifted = data;
    double z[SIZE];
    for (size_t d = 0; d < SIZE; d++) {
        z[d] = x[d] - shifted->minimum[d];
        shifted->left_the_box |= !(fabs(x[d]) <= BOUND);
    }
    shifted->evaluations++;
    return shifted->function(z);
}

/* Each coordinate of the minimum lies 2 to 7 from the origin, on either side. */
static Shifted shifted_at_random(double (*function)(const double *z), uint64_t seed) {
    Random random = ams_random_stream(seed, 0);
    Shifted shifted = {.function = function};
    for (size_t d = 0; d < SIZE; d++) {
        double side = ams_random_below(&random, 2) ? 1 : -1;
        shifted.minimum[d] = side * (2 + 5 * ams_random_uniform(&random));
    }
    return shifted;
}

static double random_search(Shifted *shifted, size_t evaluations, Random random) {
    double least = INFINITY;
    for (size_t trial = 0; trial < evaluations; trial++) {
        double x[SIZE];
        for (size_t d = 0; d < SIZE; d++) {
            x[d] = BOUND * (2 * ams_random_uniform(&random) - 1);
        }
        least = fmin(least, shifted_cost(shifted, x));
    }
    return least;
}

static ams_status fly(const Swarm *swarm, Shifted *shifted, size_t iterations, uint64_t seed,
                      double *best, double *curve) {
    SwarmProblem problem = {shifted_cost, shifted, SIZE, BOUND, AGENTS, iterations};
    return ams_swarm_minimise(job, swarm, &problem, ams_random_stream(seed, 1), best, curve);
}

START_TEST(beats_random_search_with_the_same_evaluations) {
    static const struct {
        double (*function)(const double *z);
        double lead; /* the least median ratio of the costs */
    } CASES[] = {{sphere, 100}, {rosenbrock, 100}, {rastrigin, 2}};
    for (size_t c = 0; c < AMS_LENGTH(CASES); c++) {
        double ratios[SEEDS];
        for (size_t seed = 0; seed < SEEDS; seed++) {
            Shifted shifted = shifted_at_random(CASES[c].function, seed);
            double best[SIZE];
            double curve[ITERATIONS];
            OK(fly(SWARMS[_i], &shifted, ITERATIONS, seed, best, curve));
            double by_chance =
                random_search(&shifted, shifted.evaluations, ams_random_stream(seed, 2));
            ratios[seed] = by_chance / curve[ITERATIONS - 1];
        }
        ams_sort_numbers(ratios, SEEDS);
        ck_assert_double_gt(ratios[SEEDS / 2], CASES[c].lead);
    }
}
END_TEST

START_TEST(stays_in_the_box_and_its_curve_falls_to_the_best_cost) {
    enum { FEW = 60 };
    Shifted shifted = shifted_at_random(sphere, 1);
    shifted.minimum[0] = 3 * BOUND;
    double best[SIZE];
    double curve[FEW];
    OK(fly(SWARMS[_i], &shifted, FEW, 1, best, curve));
    ck_assert(!shifted.left_the_box);
    ck_assert_uint_le(shifted.evaluations, (size_t)(AGENTS + 1) * (FEW + 1));
    for (size_t t = 1; t < FEW; t++) {
        ck_assert_double_le(curve[t], curve[t - 1]);
    }
    ck_assert(curve[FEW - 1] == shifted_cost(&shifted, best));
}
END_TEST

START_TEST(is_fixed_by_its_seed) {
    Shifted shifted = shifted_at_random(rastrigin, 1);
    double best[SIZE];
    double curves[3][20];
    for (size_t run = 0; run < 3; run++) {
        OK(fly(SWARMS[_i], &shifted, 20, run / 2, best, curves[run]));
    }
    ck_assert(curves[0][19] == curves[1][19] && curves[0][19] != curves[2][19]);
}
END_TEST

START_TEST(survives_equal_costs_and_stops_when_cancelled) {
    Shifted shifted = shifted_at_random(flat, 1);
    double best[SIZE];
    double curve[20];
    OK(fly(SWARMS[_i], &shifted, 20, 1, best, curve));
    ck_assert(!shifted.left_the_box && curve[19] == 0);
    ams_context_cancel(job->ctx);
    ck_assert_int_eq(fly(SWARMS[_i], &shifted, 20, 1, best, curve), AMS_ERROR_CANCELLED);
}
END_TEST

void add_tests(TCase *tests) {
    const TTest *const all[] = {beats_random_search_with_the_same_evaluations,
                                stays_in_the_box_and_its_curve_falls_to_the_best_cost,
                                is_fixed_by_its_seed,
                                survives_equal_costs_and_stops_when_cancelled};
    for (size_t i = 0; i < AMS_LENGTH(all); i++) {
        tcase_add_loop_test(tests, all[i], 0, AMS_LENGTH(SWARMS));
    }
}
