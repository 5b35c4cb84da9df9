/* How well a level of an oblivious tree fits the rows that judge it, for all supporting models at
 * once. See oblivious.h. */
#ifndef AMS_MODELS_TREE_LEVEL_SCORES_H
#define AMS_MODELS_TREE_LEVEL_SCORES_H

#include <math.h>

enum { AMS_SUPPORTING_MODELS = 4 };

/* A value for each supporting model. Single precision is enough to choose cuts by. */
typedef float Lanes __attribute__((vector_size(AMS_SUPPORTING_MODELS * sizeof(float))));

/* Sums of rows' weights and residuals: where they fit a model, and where they judge it. */
typedef struct {
    Lanes fit_weight, fit_sum, judge_weight, judge_sum;
} Sums;

/* Over the judging rows, the sums of step times residual, and of the step squared. */
typedef struct {
    Lanes product, square;
} Match;

static inline Sums plus(Sums a, Sums b) {
    return (Sums){a.fit_weight + b.fit_weight, a.fit_sum + b.fit_sum,
                  a.judge_weight + b.judge_weight, a.judge_sum + b.judge_sum};
}

static inline Sums minus(Sums a, Sums b) {
    return (Sums){a.fit_weight - b.fit_weight, a.fit_sum - b.fit_sum,
                  a.judge_weight - b.judge_weight, a.judge_sum - b.judge_sum};
}

static inline Match with_leaf(Match match, Sums leaf, float penalty) {
    Lanes step = leaf.fit_sum / (leaf.fit_weight + penalty);
    return (Match){match.product + step * leaf.judge_sum,
                   match.square + step * step * leaf.judge_weight};
}

/* Adds the two leaves of a node, of which one holds `part`. */
static inline Match with_cut(Match match, Sums node, Sums part, float penalty) {
    return with_leaf(with_leaf(match, part, penalty), minus(node, part), penalty);
}

static inline float total_of(Lanes lanes) {
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/* The cosine between steps and residuals, times the length of the residuals, which no cut changes.
 * The floor is above the rounding of a running sum. */
static inline double score_of(Match match) {
    return total_of(match.product) / sqrtf(fabsf(total_of(match.square)) + 1e-4F);
}

#endif
