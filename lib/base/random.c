#include "base/random.h"

#include <math.h>

uint64_t ams_random_seed(uint64_t seed, uint64_t number) {
    Random from_seed = {seed};
    Random from_both = {ams_random_bits(&from_seed) ^ ams_mix_bits(number)};
    return ams_random_bits(&from_both);
}

Random ams_random_stream(uint64_t seed, uint64_t number) {
    return (Random){ams_random_seed(seed, number)};
}

/* Box and Muller's transform. */
double ams_random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - ams_random_uniform(random)));
    return radius * cos(2 * M_PI * ams_random_uniform(random));
}

void ams_random_shuffle(Random *random, size_t *items, size_t count) {
    for (size_t i = count; i > 1; i--) {
        size_t other = ams_random_below(random, i);
        size_t item = items[other];
        items[other] = items[i - 1];
        items[i - 1] = item;
    }
}

void ams_random_order(Random *random, size_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
    }
    ams_random_shuffle(random, order, count);
}
