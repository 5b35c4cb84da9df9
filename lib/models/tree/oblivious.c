#include "models/tree/oblivious.h"

#include "models/tree/levels.h"

typedef struct {
    Lanes weight, sum;
} SupportingLeaf;

typedef struct {
    double weight, sum;
} Total;

struct ObliviousGrower {
    const Bins *bins;
    ObliviousPlan plan;
    LevelSearch *search;
    Lanes *fits, *judges; /* of each place in a sequence: 1 for the models that it serves */
    Lanes *supporting;    /* those models' residuals, on each sequence but the last */
    double *residuals;    /* of the trees so far, on the last sequence */
    Sums *of_row;
    Levels levels;
    SupportingLeaf *leaves; /* this and the next have a place for each node */
    Total *totals;
    uint32_t *queue;
    Tree tree;
};

static void assign_places(const ObliviousGrower *grower) {
    size_t rows = grower->plan.rows;
    for (size_t i = 0; i < rows; i++) {
        for (size_t m = 0; grower->plan.ordered && m < AMS_SUPPORTING_MODELS; m++) {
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
    size_t supported = (plan.sequences - 1) * rows;
    size_t most_nodes = (size_t)2 << plan.depth;
    ObliviousGrower made = {.bins = bins,
                            .plan = plan,
                            .fits = AMS_NEW(arena, rows, Lanes),
                            .judges = AMS_NEW(arena, rows, Lanes),
                            .supporting = AMS_NEW(arena, supported, Lanes),
                            .residuals = AMS_COPY(arena, y + supported, rows, double),
                            .of_row = AMS_NEW(arena, rows, Sums),
                            .leaves = AMS_NEW(arena, most_nodes, SupportingLeaf),
                            .totals = AMS_NEW(arena, most_nodes, Total),
                            .queue = AMS_NEW(arena, most_nodes, uint32_t),
                            .tree = ams_tree_create(arena, most_nodes)};
    AMS_TRY(ams_level_search_create(arena, bins, plan, &made.search));
    assign_places(&made);
    for (size_t i = 0; i < supported; i++) {
        made.supporting[i] += (float)y[i];
    }
    *grower = AMS_COPY(arena, &made, 1, ObliviousGrower);
    return ams_arena_status(arena);
}

/* The residuals are scaled to a mean square of 1, however small they have become. */
static void weigh_rows(const ObliviousGrower *grower, size_t sequence, const double *weights) {
    size_t rows = grower->plan.rows;
    const Lanes *residuals = grower->supporting + sequence * rows;
    Lanes squares = {0};
    for (size_t i = 0; i < rows; i++) {
        squares += grower->judges[i] * residuals[i] * residuals[i];
    }
    float scale = 1 / (sqrtf(total_of(squares) / (float)rows) + 1e-6F);
    for (size_t i = 0; i < rows; i++) {
        Lanes residual = scale * residuals[i];
        Lanes judges = (float)weights[i] * grower->judges[i];
        grower->of_row[i] =
            (Sums){grower->fits[i], grower->fits[i] * residual, judges, judges * residual};
    }
}

static void step_supporting_models(const ObliviousGrower *grower, size_t sequence) {
    size_t rows = grower->plan.rows;
    size_t fitted = grower->plan.ordered ? rows / 2 : rows;
    const uint32_t *leaf_of_row = ams_levels_leaves(grower->search, sequence, &grower->levels);
    Lanes *residuals = grower->supporting + sequence * rows;
    SupportingLeaf *leaves = grower->leaves;
    for (size_t i = 0; i < fitted; i++) {
        leaves[leaf_of_row[i]].weight += grower->fits[i];
        leaves[leaf_of_row[i]].sum += grower->fits[i] * residuals[i];
    }
    float rate = (float)grower->plan.learning_rate;
    float penalty = (float)grower->plan.penalty;
    for (size_t i = 0; i < rows; i++) {
        residuals[i] -=
            rate * leaves[leaf_of_row[i]].sum / (leaves[leaf_of_row[i]].weight + penalty);
    }
    for (size_t i = 0; i < fitted; i++) {
        leaves[leaf_of_row[i]] = (SupportingLeaf){0};
    }
}

static double value_of(const ObliviousGrower *grower, uint32_t leaf) {
    Total total = grower->totals[leaf];
    return grower->plan.learning_rate * total.sum / (total.weight + grower->plan.penalty);
}

/* Fills the totals of the leaves, and gives some weight to the nodes above those with rows. */
static void step_model(const ObliviousGrower *grower) {
    const uint32_t *leaf_of_row =
        ams_levels_leaves(grower->search, grower->plan.sequences - 1, &grower->levels);
    Total *totals = grower->totals;
    for (size_t i = 0; i < grower->plan.rows; i++) {
        Total *leaf = &totals[leaf_of_row[i]];
        *leaf = (Total){leaf->weight + 1, leaf->sum + grower->residuals[i]};
    }
    for (size_t i = 0; i < grower->plan.rows; i++) {
        grower->residuals[i] -= value_of(grower, leaf_of_row[i]);
        for (uint32_t above = leaf_of_row[i] / 2; above > 0 && totals[above].weight == 0;
             above /= 2) {
            totals[above].weight = 1;
        }
    }
}

static void write_split(ObliviousGrower *grower, size_t index, size_t depth) {
    const Bins *bins = grower->bins;
    const Cut *cut = &grower->levels.cuts[depth];
    Tree *tree = &grower->tree;
    uint32_t bin = cut->right_first;
    tree->column[index] = ams_bins_column(bins, cut->input, bin);
    tree->value[index] = bins->shape->label_counts[cut->input] > 0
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
    tree->depth = grower->levels.depth;
    for (size_t index = 0, depth = 0; index < tree->node_count; index++) {
        uint32_t node = grower->queue[index];
        depth += node >> (depth + 1);
        if (depth < grower->levels.depth && grower->totals[node].weight > 0) {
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
    size_t chooser = ams_random_below(random, choosers);
    weigh_rows(grower, chooser, weights);
    ams_levels_choose(grower->search, chooser, grower->of_row, noise, random, &grower->levels);
    for (size_t s = 0; s < choosers; s++) {
        step_supporting_models(grower, s);
    }
    step_model(grower);
    write_tree(grower);
    return ams_tree_copy(arena, &grower->tree, tree);
}
