/* Times each inner loop at the size of a study, and sets it beside the least time that this
 * processor could take. That limit is the work to be done over the rate of a pure loop of the same
 * work: multiply-adds in registers for arithmetic, a copy within the cache for memory, or a bare
 * histogram for counting. A root or a division counts as one operation, though it takes several. */
#include "models/tree/grower.h"
#include "models/tree/oblivious.h"

#include "tensor/inverse.h"
#include "tensor/kernels.h"
#include "tensor/linalg.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ROWS = 128, INPUTS = 7, LEVELS = 4, DEPTH = 4, COUNT = 1024, WIDTH = 64, BATCH = 16 };
enum { CHAINS = 12, CELLS = ROWS * INPUTS, SQUARE = ROWS * ROWS, TRIES = 25 };

static _Alignas(64) double doubles[3][2 * SQUARE];
static _Alignas(64) float floats[4][2 * SQUARE];
static uint32_t bin_of_cell[CELLS];
static double matrix[SQUARE], settings[2 * CELLS], targets[2 * ROWS], ones[ROWS];
static const Shape SHAPE = {INPUTS, 1, (size_t[INPUTS]){0}};
static const Kernels *kernels;
static Arena arena;
static Random draws;
static Bins bins, both_orders;
static Grower *grower;
static ObliviousGrower *oblivious;
static Tree tree;
static const double *columns;

/* ---- The pure loops ---- */

/* As wide as this processor's registers, since this file alone is compiled for it. */
typedef double Vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

static void multiply_and_add(void) {
    Vector sums[CHAINS];
    memcpy(sums, doubles[0], sizeof sums);
    for (size_t step = 0; step < COUNT; step++) {
#pragma GCC unroll 16
        for (size_t k = 0; k < CHAINS; k++) {
            sums[k] = sums[k] * 0.75 + 0.5;
        }
    }
    memcpy(doubles[2], sums, sizeof sums);
}

static void copy(void) {
    static void *(*volatile const COPY)(void *, const void *, size_t) = memmove; /* not inlined */
    COPY(doubles[2], doubles[0], COUNT * sizeof(double));
}

static void histogram(void) {
#pragma GCC unroll 8
    for (size_t at = 0; at < CELLS; at++) {
        doubles[2][bin_of_cell[at]] += 1;
    }
}

/* ---- The library's ---- */

static void product(void) {
    kernels->product(
        &(Product){BATCH, WIDTH, WIDTH, floats[0], WIDTH, 1, floats[1], .c = floats[2]});
}

static void update(void) {
    static const UpdateRule RULE = {0.9F, 0.999F, 0.001F, 0, 1, 0.01F, 0.001F, 1e-7F};
    kernels->update(&RULE, floats[0], floats[3], floats[3] + COUNT, floats[2], COUNT);
}

static void activate(void) {
    kernels->activate(ACTIVATION_RELU, floats[1], floats[2], COUNT);
}

static void distances(void) {
    Distances d = {INPUTS, ROWS, doubles[0], settings, ones, ones};
    kernels->squared_distances(&d, doubles[2], ROWS);
}

static void matern(void) {
    kernels->matern(doubles[0], doubles[2], doubles[2] + COUNT, COUNT);
}

static void add_scaled(void) {
    kernels->add_scaled(doubles[2], doubles[0], 0.5, COUNT);
}

static void factorise_and_invert(void) {
    memcpy(doubles[2], matrix, sizeof matrix);
    ams_cholesky(doubles[2], ROWS);
    ams_invert_factored(doubles[2], ROWS, doubles[2] + SQUARE);
}

static void grow(void) {
    Arena mark = arena;
    Tree grown;
    ams_grow_tree(grower, targets, ones, 1, &draws, &arena, &grown);
    ams_arena_rewind(&arena, mark);
}

static void grow_oblivious(void) {
    Arena mark = arena;
    Tree grown;
    ams_oblivious_grow(oblivious, ones, 0, &draws, &arena, &grown);
    ams_arena_rewind(&arena, mark);
}

static void walk(void) {
    ams_tree_add(&tree, columns, INPUTS + 1, ROWS, doubles[2]);
}

/* ---- Timing ---- */

typedef enum { ARITHMETIC, BYTES, COUNTS, RESOURCES } Resource;

typedef struct {
    const char *name;
    void (*run)(void);
    Resource resource;
    /* In operations on doubles (a multiply-add is one, and a float's is half), bytes written, or
     * additions to a bin. */
    double work;
} Loop;

static const Loop PURE[RESOURCES] = {
    {"arithmetic", multiply_and_add, ARITHMETIC, 1.0 * COUNT *CHAINS * sizeof(Vector) / 8},
    {"memory", copy, BYTES, 8.0 * COUNT},
    {"counting", histogram, COUNTS, CELLS},
};

/* Below its root, a tree need count only the smaller half of each node. A step down a tree reads
 * four values, which is about the work of one addition to a bin. */
static const Loop LOOPS[] = {
    {"a network's product", product, ARITHMETIC, 0.5 * BATCH *WIDTH *WIDTH},
    {"its weight update", update, ARITHMETIC, 0.5 * 21 * COUNT},
    {"its activation", activate, BYTES, 8.0 * COUNT},
    {"distances", distances, ARITHMETIC, 4.0 * CELLS},
    {"Matern kernel", matern, ARITHMETIC, 29.0 * COUNT},
    {"scaled sum", add_scaled, BYTES, 8.0 * COUNT},
    {"Cholesky and inverse", factorise_and_invert, ARITHMETIC, 0.5 * SQUARE *ROWS},
    {"growing a tree", grow, COUNTS, 0.5 * (DEPTH + 1) * CELLS},
    {"an oblivious tree", grow_oblivious, COUNTS, 0.5 * (DEPTH + 1) * CELLS},
    {"walking a tree", walk, COUNTS, 1.0 * DEPTH *ROWS},
};

static double seconds_for(const Loop *loop, size_t calls) {
    clock_t start = clock();
    for (size_t i = 0; i < calls; i++) {
        loop->run();
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* The least of several tries, since a busy machine only ever adds time. */
static double seconds_of(const Loop *loop) {
    size_t calls = 1;
    while (seconds_for(loop, calls) < 0.005) {
        calls *= 2;
    }
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        least = fmin(least, seconds_for(loop, calls));
    }
    return least / (double)calls;
}

static ams_status prepare(void) {
    for (size_t at = 0; at < AMS_LENGTH(doubles[0]); at++) {
        doubles[0][at] = doubles[1][at] = ams_random_uniform(&draws);
        floats[0][at] = floats[1][at] = (float)ams_random_normal(&draws);
    }
    for (size_t at = 0; at < SQUARE; at++) {
        matrix[at] = at % (ROWS + 1) == 0 ? 2 : 1;
    }
    for (size_t at = 0; at < CELLS; at++) {
        settings[at] = settings[CELLS + at] = (double)ams_random_below(&draws, LEVELS);
        targets[at / INPUTS] = targets[ROWS + at / INPUTS] += settings[at];
        ones[at / INPUTS] = 1;
        bin_of_cell[at] = (uint32_t)(at * 37 % 256);
    }
    ObliviousPlan plan = {ROWS, 2, DEPTH, .penalty = 3, .learning_rate = 1e-9, .ordered = true};
    AMS_TRY(ams_bins_make(&arena, &SHAPE, settings, ROWS, &bins));
    AMS_TRY(ams_bins_make(&arena, &SHAPE, settings, AMS_LENGTH(targets), &both_orders));
    grower = ams_grower_create(&arena, &bins, (Growth){DEPTH, 1, 2, .factor_share = 1});
    columns = ams_tree_columns(&arena, &SHAPE, settings, ROWS);
    AMS_TRY(ams_oblivious_create(&arena, &both_orders, targets, plan, &oblivious));
    return ams_grow_tree(grower, targets, ones, 1, &draws, &arena, &tree);
}

int main(void) {
    kernels = ams_kernels();

    if (prepare() != AMS_OK) {
        return 1;
    }
    printf("%-22s%10s%10s%7s  bound by (%s)\n", "loop", "ns", "limit", "times", kernels->name);
    for (const Loop *loop = LOOPS; loop < LOOPS + AMS_LENGTH(LOOPS); loop++) {
        const Loop *pure = &PURE[loop->resource];
        double limit = seconds_of(pure) * loop->work / pure->work;
        double seconds = seconds_of(loop);
        printf("%-22s%10.0f%10.0f%7.1f  %s\n", loop->name, 1e9 * seconds, 1e9 * limit,
               seconds / limit, pure->name);
    }
    ams_arena_free(&arena);
    return 0;
}
