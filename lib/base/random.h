/* Random streams (SplitMix64). A stream is fixed by a seed and a number, so each parallel task
 * can have its own, whichever thread runs it. */
#ifndef AMS_BASE_RANDOM_H
#define AMS_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Scrambles 64 bits; also serves as a hash. */
static inline uint64_t ams_mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t ams_random_bits(Random *random) {
    random->state += 0x9E3779B97F4A7C15U;
    return ams_mix_bits(random->state);
}

/* Uniform on [0, 1). */
static inline double ams_random_uniform(Random *random) {
    return (double)(ams_random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform on 0 .. count - 1. */
static inline size_t ams_random_below(Random *random, size_t count) {
    return (size_t)(ams_random_uniform(random) * (double)count);
}

/* The seed for part `number` of a job with `seed`. */
uint64_t ams_random_seed(uint64_t seed, uint64_t number);

Random ams_random_stream(uint64_t seed, uint64_t number);

double ams_random_normal(Random *random);

void ams_random_shuffle(Random *random, size_t *items, size_t count);

/* Fills `order` with 0 .. count - 1 in random order. */
void ams_random_order(Random *random, size_t *order, size_t count);

#endif
