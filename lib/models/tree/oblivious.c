#include "models/tree/oblivious.h"

#include <math.h>

enum { MODELS = 4 };

/* A value for each supporting model. Single precision is enough to choose cuts by. */
typedef float Lanes __attribute__((vector_size(MODELS * sizeof(float))));

/* Sums over rows of their weights and residuals: where they fit a model, and where they judge it.
 */
typedef struct {
    Lanes fit_weight, fit_sum, judge_weight, judge_sum;
} Sums;

/* Over the judging rows, the sums of step times residual, and of the step squared. */
typedef struct {
    Lanes product, square;
} Match;

/* Rows go right if their bin is one of `right_count` from `right_first`. */
typedef struct {
    size_t input;
    uint32_t right_first, right_count;
    double score;
} Level;

typedef struct {
    const uint32_t *cells; /* rows x inputs */
    uint32_t *by_bin;      /* for each input, the rows in order of bin */
    uint32_t *bin_start;   /* in that order */
    Lanes *residuals;
} Sequence;

/* A node of a level, as a cut sweeps through its rows. */
typedef struct {
    Sums all, passed;
    Match uncut, cut;
    size_t last_visit;
} Node;

typedef struct {
    double weight, sum;
} Total;

/* Nodes are numbered as in a heap: the root is 1, and the children of n are 2n and 2n + 1. */
struct ObliviousGrower {
    const Bins *bins;
    ObliviousPlan plan;
    Sequence *sequences;
    Lanes *fits, *judges; /* of each place in a sequence: 1 for the models that it serves */
    double *residuals;    /* of the trees so far, on the last sequence */
    Level levels[AMS_MOST_OBLIVIOUS_DEPTH];
    size_t depth;
    Sums *of_row;
    uint32_t *node_of_row;
    Node *nodes;
    uint32_t *listed; /* nodes of the current level */
    size_t listed_count, visit;
    Total *totals;
    uint32_t *queue;
    Tree tree;
};

/* ---- Setting up ---- */

static void sort_by_bin(const ObliviousGrower *grower, const Sequence *sequence, uint32_t *next) {
    size_t inputs = grower->bins->shape->inputs;
    size_t cells = grower->plan.rows * inputs;
    for (size_t at = 0; at < cells; at++) {
        sequence->bin_start[sequence->cells[at] + 1]++;
    }
    for (size_t bin = 0; bin < grower->bins->first[inputs]; bin++) {
        next[bin] = sequence->bin_start[bin];
        sequence->bin_start[bin + 1] += sequence->bin_start[bin];
    }
    for (size_t at = 0; at < cells; at++) {
        sequence->by_bin[next[sequence->cells[at]]++] = (uint32_t)(at / inputs);
    }
}

static ams_status start_sequence(Arena *arena, const ObliviousGrower *grower, size_t s,
                                 const double *y) {
    size_t rows = grower->plan.rows;
    size_t inputs = grower->bins->shape->inputs;
    size_t bin_count = grower->bins->first[inputs];
    Sequence *sequence = &grower->sequences[s];
    *sequence = (Sequence){grower->bins->of_cell + s * rows * inputs,
                           AMS_NEW(arena, rows * inputs, uint32_t),
                           AMS_NEW(arena, bin_count + 1, uint32_t), AMS_NEW(arena, rows, Lanes)};
    uint32_t *next = AMS_NEW(arena, bin_count, uint32_t);
    AMS_TRY(ams_arena_status(arena));
    sort_by_bin(grower, sequence, next);
    for (size_t i = 0; i < rows; i++) {
        sequence->residuals[i] += (float)y[s * rows + i];
    }
    return AMS_OK;
}

static void assign_places(const ObliviousGrower *grower) {
    size_t rows = grower->plan.rows;
    for (size_t i = 0; i < rows; i++) {
        for (size_t m = 0; grower->plan.ordered && m < MODELS; m++) {
            bool in_prefix = i < rows >> (m + 1);
            grower->fits[i][m] = in_prefix;
            grower->judges[i][m] = (float)(!in_prefix && i < rows >> m);
        }
        if (!grower->plan.ordered) {
            grower->fits[i][0] = grower->judges[i][0] = 1;
        }
    }
}

ams_status ams_oblivious_create(Arena *arena, const Bins *bins, const double *y, ObliviousPlan plan,
                                ObliviousGrower **grower) {
    size_t rows = plan.rows;
    size_t most_nodes = (size_t)2 << plan.depth;
    ObliviousGrower made = {.bins = bins,
                            .plan = plan,
                            .sequences = AMS_NEW(arena, plan.sequences, Sequence),
                            .fits = AMS_NEW(arena, rows, Lanes),
                            .judges = AMS_NEW(arena, rows, Lanes),
                            .residuals =
                                AMS_COPY(arena, y + (plan.sequences - 1) * rows, rows, double),
                            .of_row = AMS_NEW(arena, rows, Sums),
                            .node_of_row = AMS_NEW(arena, rows, uint32_t),
                            .nodes = AMS_NEW(arena, most_nodes, Node),
                            .listed = AMS_NEW(arena, rows, uint32_t),
                            .totals = AMS_NEW(arena, most_nodes, Total),
                            .queue = AMS_NEW(arena, most_nodes, uint32_t),
                            .tree = ams_tree_create(arena, most_nodes)};
    *grower = AMS_COPY(arena, &made, 1, ObliviousGrower);
    AMS_TRY(ams_arena_status(arena));
    assign_places(&made);
    for (size_t s = 0; s < plan.sequences; s++) {
        AMS_TRY(start_sequence(arena, &made, s, y));
    }
    return AMS_OK;
}

/* ---- Choosing the cuts ---- */

static inline Sums plus(Sums a, Sums b) {
    return (Sums){a.fit_weight + b.fit_weight, a.fit_sum + b.fit_sum,
                  a.judge_weight + b.judge_weight, a.judge_sum + b.judge_sum};
}

static inline Sums minus(Sums a, Sums b) {
    return (Sums){a.fit_weight - b.fit_weight, a.fit_sum - b.fit_sum,
                  a.judge_weight - b.judge_weight, a.judge_sum - b.judge_sum};
}

static inline Lanes step_of(Sums leaf, float penalty) {
    return leaf.fit_sum / (leaf.fit_weight + penalty);
}

static inline Match with_leaf(Match match, Sums leaf, float penalty) {
    Lanes step = step_of(leaf, penalty);
    return (Match){match.product + step * leaf.judge_sum,
                   match.square + step * step * leaf.judge_weight};
}

static inline float total_of(Lanes lanes) {
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/* The cosine between steps and residuals, times the length of the residuals, which no cut changes.
 * The floor is above the rounding of a running sum. */
static inline double score_of(Match match) {
    return total_of(match.product) / sqrtf(fabsf(total_of(match.square)) + 1e-4F);
}

/* The residuals are scaled to a mean square of 1, however small they have become. */
static void weigh_rows(const ObliviousGrower *grower, const Sequence *sequence,
                       const double *weights) {
    size_t rows = grower->plan.rows;
    Lanes squares = {0};
    for (size_t i = 0; i < rows; i++) {
        squares += grower->judges[i] * sequence->residuals[i] * sequence->residuals[i];
    }
    float scale = 1 / (sqrtf(total_of(squares) / (float)rows) + 1e-6F);
    for (size_t i = 0; i < rows; i++) {
        Lanes residual = scale * sequence->residuals[i];
        Lanes judges = (float)weights[i] * grower->judges[i];
        grower->of_row[i] =
            (Sums){grower->fits[i], grower->fits[i] * residual, judges, judges * residual};
        grower->node_of_row[i] = 1;
    }
}

/* Lists a level's nodes, or where those outnumber the rows the ones that hold any, and clears their
 * sums. */
static void list_nodes(ObliviousGrower *grower) {
    size_t rows = grower->plan.rows;
    uint32_t first = (uint32_t)1 << grower->depth;
    bool are_few = first <= rows;
    size_t visit = ++grower->visit;
    grower->listed_count = 0;
    for (uint32_t i = 0; i < (are_few ? first : rows); i++) {
        uint32_t number = are_few ? first + i : grower->node_of_row[i];
        Node *node = &grower->nodes[number];
        grower->listed[grower->listed_count] = number;
        grower->listed_count += node->last_visit != visit;
        node->last_visit = visit;
        node->all = (Sums){0};
    }
}

/* Returns the match of the level with no further cut. */
static Match start_level(ObliviousGrower *grower) {
    list_nodes(grower);
    for (size_t i = 0; i < grower->plan.rows; i++) {
        Node *node = &grower->nodes[grower->node_of_row[i]];
        node->all = plus(node->all, grower->of_row[i]);
    }
    Match level = {0};
    for (size_t k = 0; k < grower->listed_count; k++) {
        Node *node = &grower->nodes[grower->listed[k]];
        node->uncut = with_leaf((Match){0}, node->all, (float)grower->plan.penalty);
        level = (Match){level.product + node->uncut.product, level.square + node->uncut.square};
    }
    return level;
}

static void start_sweep(const ObliviousGrower *grower) {
    for (size_t k = 0; k < grower->listed_count; k++) {
        Node *node = &grower->nodes[grower->listed[k]];
        node->passed = (Sums){0};
        node->cut = node->uncut;
    }
}

/* Moves some rows across the cut, and updates the level's match for each node, or for each row's if
 * that is quicker. */
static Match pass_rows(const ObliviousGrower *grower, const uint32_t *rows, size_t count,
                       Match level) {
    Node *nodes = grower->nodes;
    const uint32_t *node_of_row = grower->node_of_row;
    const Sums *of_row = grower->of_row;
    for (size_t i = 0; i < count; i++) {
        Node *node = &nodes[node_of_row[rows[i]]];
        node->passed = plus(node->passed, of_row[rows[i]]);
    }
    float penalty = (float)grower->plan.penalty;
    bool by_row = count < grower->listed_count;
    for (size_t k = 0; k < ams_min_size(count, grower->listed_count); k++) {
        Node *node = &nodes[by_row ? node_of_row[rows[k]] : grower->listed[k]];
        Match cut = with_leaf(with_leaf((Match){0}, node->passed, penalty),
                              minus(node->all, node->passed), penalty);
        level.product += cut.product - node->cut.product;
        level.square += cut.square - node->cut.square;
        node->cut = cut;
    }
    return level;
}

/* Of mean 0 and deviation 1: the sum of four uniform numbers is near enough to normal. */
static double quick_normal(Random *random) {
    uint64_t bits = ams_random_bits(random);
    uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return ((double)sum * 0x1p-16 - 2) * sqrt(3);
}

/* A number is cut above each of its bins but the last; a category, as each label against the rest.
 * Inlined into its callers, it would run short of registers. */
static __attribute__((noinline)) void sweep(ObliviousGrower *grower, const Sequence *sequence,
                                            size_t input, Match uncut, double noise, Random *random,
                                            Level *best) {
    const uint32_t *start = sequence->bin_start;
    size_t labels = grower->bins->shape->label_counts[input];
    uint32_t first = (uint32_t)grower->bins->first[input];
    uint32_t end = start[grower->bins->first[input + 1]];
    Match level = uncut;
    for (uint32_t bin = first; labels > 2 ? bin < first + labels : start[bin + 1] < end; bin++) {
        if (bin == first || labels > 0) {
            start_sweep(grower);
            level = uncut;
        }
        level =
            pass_rows(grower, sequence->by_bin + start[bin], start[bin + 1] - start[bin], level);
        double score = score_of(level) + noise * quick_normal(random);
        if (score > best->score) {
            *best = labels > 0 ? (Level){input, bin, 1, score}
                               : (Level){input, bin + 1, UINT16_MAX, score};
        }
    }
}

static void descend(const ObliviousGrower *grower, const Sequence *sequence, const Level *level) {
    size_t inputs = grower->bins->shape->inputs;
    const uint32_t *cells = sequence->cells + level->input;
    uint32_t *restrict nodes = grower->node_of_row;
    for (size_t i = 0; i < grower->plan.rows; i++) {
        nodes[i] = 2 * nodes[i] + (cells[i * inputs] - level->right_first < level->right_count);
    }
}

static bool is_new(const ObliviousGrower *grower, const Level *level) {
    for (size_t d = 0; d < grower->depth; d++) {
        if (grower->levels[d].right_first == level->right_first) {
            return false;
        }
    }
    return level->right_count > 0;
}

/* The tree ends where the best cut is one that it has made already, and so divides nothing. */
static void choose_levels(ObliviousGrower *grower, const Sequence *sequence, double noise,
                          Random *random) {
    for (grower->depth = 0; grower->depth < grower->plan.depth; grower->depth++) {
        Match uncut = start_level(grower);
        Level best = {.score = -INFINITY};
        for (size_t j = 0; j < grower->bins->shape->inputs; j++) {
            sweep(grower, sequence, j, uncut, noise, random, &best);
        }
        if (!is_new(grower, &best)) {
            return;
        }
        grower->levels[grower->depth] = best;
        descend(grower, sequence, &best);
    }
}

/* ---- Taking the step ---- */

static void find_leaves(ObliviousGrower *grower, const Sequence *sequence) {
    for (size_t i = 0; i < grower->plan.rows; i++) {
        grower->node_of_row[i] = 1;
    }
    for (size_t d = 0; d < grower->depth; d++) {
        descend(grower, sequence, &grower->levels[d]);
    }
    list_nodes(grower);
}

static void step_supporting_models(ObliviousGrower *grower, const Sequence *sequence) {
    find_leaves(grower, sequence);
    for (size_t i = 0; i < grower->plan.rows; i++) {
        Sums *leaf = &grower->nodes[grower->node_of_row[i]].all;
        leaf->fit_weight += grower->fits[i];
        leaf->fit_sum += grower->fits[i] * sequence->residuals[i];
    }
    float rate = (float)grower->plan.learning_rate;
    for (size_t i = 0; i < grower->plan.rows; i++) {
        const Node *leaf = &grower->nodes[grower->node_of_row[i]];
        sequence->residuals[i] -= rate * step_of(leaf->all, (float)grower->plan.penalty);
    }
}

static double value_of(const ObliviousGrower *grower, uint32_t leaf) {
    Total total = grower->totals[leaf];
    return grower->plan.learning_rate * total.sum / (total.weight + grower->plan.penalty);
}

/* Fills the totals of the leaves, and the weights of the nodes above them. */
static void step_model(ObliviousGrower *grower) {
    find_leaves(grower, &grower->sequences[grower->plan.sequences - 1]);
    for (size_t i = 0; i < grower->plan.rows; i++) {
        Total *leaf = &grower->totals[grower->node_of_row[i]];
        *leaf = (Total){leaf->weight + 1, leaf->sum + grower->residuals[i]};
    }
    for (size_t i = 0; i < grower->plan.rows; i++) {
        grower->residuals[i] -= value_of(grower, grower->node_of_row[i]);
    }
    for (size_t k = 0; k < grower->listed_count; k++) {
        uint32_t leaf = grower->listed[k];
        for (uint32_t above = leaf / 2; above > 0; above /= 2) {
            grower->totals[above].weight += grower->totals[leaf].weight;
        }
    }
}

static void write_split(ObliviousGrower *grower, size_t index, size_t depth) {
    const Bins *bins = grower->bins;
    const Level *level = &grower->levels[depth];
    Tree *tree = &grower->tree;
    uint32_t bin = level->right_first;
    tree->column[index] = ams_bins_column(bins, level->input, bin);
    tree->value[index] = bins->shape->label_counts[level->input] > 0
                             ? 0.5
                             : (bins->high[bin - 1] + bins->low[bin]) / 2;
    tree->left[index] = (uint32_t)tree->node_count;
    grower->queue[tree->node_count++] = 2 * grower->queue[index];
    grower->queue[tree->node_count++] = 2 * grower->queue[index] + 1;
}

/* Writes the levels out as a common tree, and clears the totals. A branch without rows is one leaf
 * of 0, which keeps a deep tree small. */
static void write_tree(ObliviousGrower *grower) {
    Tree *tree = &grower->tree;
    uint32_t leaf_column = (uint32_t)ams_tree_width(grower->bins->shape) - 1;
    tree->node_count = grower->queue[0] = 1;
    tree->depth = grower->depth;
    for (size_t index = 0, depth = 0; index < tree->node_count; index++) {
        uint32_t node = grower->queue[index];
        depth += node >> (depth + 1);
        if (depth < grower->depth && grower->totals[node].weight > 0) {
            write_split(grower, index, depth);
        } else {
            tree->column[index] = leaf_column;
            tree->left[index] = (uint32_t)index;
            tree->value[index] = value_of(grower, node);
        }
        grower->totals[node] = (Total){0};
    }
}

ams_status ams_oblivious_grow(ObliviousGrower *grower, const double *weights, double noise,
                              Random *random, Arena *arena, Tree *tree) {
    size_t choosers = grower->plan.sequences - 1;
    const Sequence *chooser = &grower->sequences[ams_random_below(random, choosers)];
    weigh_rows(grower, chooser, weights);
    choose_levels(grower, chooser, noise, random);
    for (size_t s = 0; s < choosers; s++) {
        step_supporting_models(grower, &grower->sequences[s]);
    }
    step_model(grower);
    write_tree(grower);
    return ams_tree_copy(arena, &grower->tree, tree);
}
