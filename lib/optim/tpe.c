#include "optim/tpe.h"

#include <math.h>
#include <string.h>

enum { RANDOM_TRIALS = 10, CANDIDATES = 24, MOST_GOOD = 25 };

static const double GOOD_SHARE = 0.25;
static const double BANDWIDTH = 0.12;   /* of a single point, before Scott's rule narrows it */
static const double CHANGE_RATE = 0.85; /* how often a choice is drawn afresh; less gets stuck */

/* An even mixture of a kernel at each trial and one uniform density. The kernels span all
 * dimensions together, which keeps the interactions between options. */
typedef struct {
    const History *history;
    const Ranked *trials;
    size_t count;
    double bandwidth;
} Density;

static Density density_of(const History *history, const Ranked *trials, size_t count) {
    return (Density){history, trials, count,
                     BANDWIDTH * pow((double)count, -1 / ((double)history->dimensions + 4))};
}

static const double *centre_of(const Density *density, size_t k) {
    return density->history->points + density->trials[k].index * density->history->dimensions;
}

static double kernel_at(const Density *density, size_t dimension, double centre, double value) {
    double choices = (double)density->history->choices[dimension];
    if (choices > 0) {
        return CHANGE_RATE +
               (1 - CHANGE_RATE) * choices * (floor(centre * choices) == floor(value * choices));
    }
    double width = density->bandwidth * M_SQRT2;
    double inside = (erf((1 - centre) / width) + erf(centre / width)) / 2;
    return exp(-ams_square((value - centre) / width)) / (width * sqrt(M_PI) * inside);
}

static double density_at(const Density *density, const double *point) {
    double sum = 1;
    for (size_t k = 0; k < density->count; k++) {
        double product = 1;
        for (size_t j = 0; j < density->history->dimensions; j++) {
            product *= kernel_at(density, j, centre_of(density, k)[j], point[j]);
        }
        sum += product;
    }
    return sum / (double)(density->count + 1);
}

static double draw_near(const Density *density, size_t dimension, double centre, Random *random) {
    if (density->history->choices[dimension] > 0) {
        return ams_random_uniform(random) < CHANGE_RATE ? ams_random_uniform(random) : centre;
    }
    double value = -1;
    while (value < 0 || value >= 1) {
        value = centre + density->bandwidth * ams_random_normal(random);
    }
    return value;
}

static void draw(const Density *density, Random *random, double *point) {
    size_t k = ams_random_below(random, density->count + 1);
    for (size_t j = 0; j < density->history->dimensions; j++) {
        point[j] = k < density->count ? draw_near(density, j, centre_of(density, k)[j], random)
                                      : ams_random_uniform(random);
    }
}

ams_status ams_tpe_propose(Arena *scratch, const History *history, Random *random, double *point) {
    if (history->count < RANDOM_TRIALS) {
        draw(&(Density){.history = history}, random, point);
        return AMS_OK;
    }
    Ranked *ranked = AMS_NEW(scratch, history->count, Ranked);
    double *candidate = AMS_NEW(scratch, history->dimensions, double);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t i = 0; i < history->count; i++) {
        ranked[i] = (Ranked){isnan(history->losses[i]) ? INFINITY : history->losses[i], i};
    }
    ams_sort_ranked(ranked, history->count);
    size_t good_count = ams_min_size((size_t)ceil(GOOD_SHARE * (double)history->count), MOST_GOOD);
    Density good = density_of(history, ranked, good_count);
    Density others = density_of(history, ranked + good_count, history->count - good_count);
    double best_ratio = -1;
    for (size_t i = 0; i < CANDIDATES; i++) {
        draw(&good, random, candidate);
        double ratio = density_at(&good, candidate) / density_at(&others, candidate);
        if (ratio > best_ratio) {
            best_ratio = ratio;
            memcpy(point, candidate, history->dimensions * sizeof *point);
        }
    }
    return AMS_OK;
}
