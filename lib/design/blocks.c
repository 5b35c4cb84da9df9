/* Blocks of equal size that each look like the whole design, so that a bad plate or a damp day is
 * not taken for a factor's effect. Specimens that are alike are kept apart by annealed swaps. */
#include "design/design.h"
#include "design/scale.h"

#include <math.h>

enum { MOST_RUNS = 5000, SWAPS_EACH = 2000, MOST_SWAPS = 2000000, MAIN_EFFECT_WEIGHT = 4 };

typedef struct {
    Sheet *sheet;
    size_t runs;
    uint16_t *likeness; /* runs x runs */
    double *load;       /* blocks x runs: a run's likeness to all of a block's specimens */
} Dealing;

/* Summed over the pairs in each block, shared levels measure how far blocks are confounded with
 * main effects, and shared pairs of levels, with interactions. Main effects come first. */
static uint16_t likeness_of(size_t shared, size_t factors) {
    size_t likeness = MAIN_EFFECT_WEIGHT * factors * shared + shared * (shared - 1) / 2;
    return (uint16_t)ams_min_size(likeness, UINT16_MAX);
}

static ams_status compare_runs(Job *job, const ams_design *design, Dealing *dealing) {
    size_t runs = design->runs;
    dealing->likeness = AMS_NEW(&job->scratch, runs * runs, uint16_t);
    dealing->load = AMS_NEW(&job->scratch, design->sheet.blocks * runs, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t a = 0; a < runs; a++) {
        AMS_TRY(ams_job_poll(job));
        for (size_t b = 0; b <= a; b++) {
            size_t shared =
                ams_likeness(&design->space, ams_design_run(design, a), ams_design_run(design, b));
            dealing->likeness[a * runs + b] = dealing->likeness[b * runs + a] =
                likeness_of(shared, design->space.count);
        }
    }
    return AMS_OK;
}

static void count_in_block(Dealing *dealing, const Specimen *specimen, double sign) {
    for (size_t run = 0; run < dealing->runs; run++) {
        dealing->load[specimen->block * dealing->runs + run] +=
            sign * dealing->likeness[specimen->run * dealing->runs + run];
    }
}

static double swap_cost(const Dealing *dealing, const Specimen *a, const Specimen *b) {
    size_t runs = dealing->runs;
    const double *at_a = dealing->load + a->block * runs;
    const double *at_b = dealing->load + b->block * runs;
    const uint16_t *likeness = dealing->likeness;
    return at_b[a->run] - at_a[a->run] + at_a[b->run] - at_b[b->run] +
           likeness[a->run * (runs + 1)] + likeness[b->run * (runs + 1)] -
           2.0 * likeness[a->run * runs + b->run];
}

static void swap_blocks(Dealing *dealing, Specimen *a, Specimen *b) {
    size_t block = a->block;
    count_in_block(dealing, a, -1);
    count_in_block(dealing, b, -1);
    a->block = b->block;
    b->block = block;
    count_in_block(dealing, a, 1);
    count_in_block(dealing, b, 1);
}

/* Cools from where one level out of balance is common to where one pair of levels is rare. */
static ams_status anneal(Job *job, Dealing *dealing, size_t factors, Random *random) {
    Sheet *sheet = dealing->sheet;
    size_t swaps = ams_min_size(SWAPS_EACH * ams_max_size(sheet->count, 50), MOST_SWAPS);
    double temperature = (double)(MAIN_EFFECT_WEIGHT * factors);
    double cooling = pow(0.2 / temperature, 1 / (double)swaps);
    for (size_t swap = 0; swap < swaps; swap++) {
        AMS_TRY(ams_job_poll(job));
        Specimen *a = &sheet->specimens[ams_random_below(random, sheet->count)];
        Specimen *b = &sheet->specimens[ams_random_below(random, sheet->count)];
        if (a->block != b->block &&
            swap_cost(dealing, a, b) < -temperature * log(1 - ams_random_uniform(random))) {
            swap_blocks(dealing, a, b);
        }
        temperature *= cooling;
    }
    return AMS_OK;
}

ams_status ams_blocks_assign(Job *job, ams_design *design, Random *random) {
    Sheet *sheet = &design->sheet;
    for (size_t i = 0; i < sheet->count; i++) {
        sheet->specimens[i].block = i % sheet->blocks;
    }
    if (sheet->count == design->runs * sheet->most_replicates &&
        sheet->most_replicates % sheet->blocks == 0) {
        return AMS_OK; /* each block holds every run equally often */
    }
    if (design->runs > MOST_RUNS) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "blocks can be planned for %d runs, not %zu; ask for fewer runs", MOST_RUNS,
                        design->runs);
    }
    Dealing dealing = {.sheet = sheet, .runs = design->runs};
    AMS_TRY(compare_runs(job, design, &dealing));
    for (size_t i = 0; i < sheet->count; i++) {
        count_in_block(&dealing, &sheet->specimens[i], 1);
    }
    return anneal(job, &dealing, design->space.count, random);
}
