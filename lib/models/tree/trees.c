#include "models/tree/trees.h"

#include <math.h>

enum { ROWS_IN_STEP = 8 };

Trees *ams_trees_create(Arena *arena, const Shape *shape, size_t count, double base) {
    Trees trees = {shape, base, AMS_NEW(arena, count, Tree), count};
    return AMS_COPY(arena, &trees, 1, Trees);
}

Tree ams_tree_create(Arena *arena, size_t most_nodes) {
    return (Tree){.column = AMS_NEW(arena, most_nodes, uint32_t),
                  .left = AMS_NEW(arena, most_nodes, uint32_t),
                  .value = AMS_NEW(arena, most_nodes, double)};
}

ams_status ams_tree_copy(Arena *arena, const Tree *tree, Tree *copy) {
    size_t count = tree->node_count;
    *copy = (Tree){count, tree->depth, AMS_COPY(arena, tree->column, count, uint32_t),
                   AMS_COPY(arena, tree->left, count, uint32_t),
                   AMS_COPY(arena, tree->value, count, double)};
    return ams_arena_status(arena);
}

size_t ams_tree_width(const Shape *shape) {
    return ams_indicator_width(shape) + 1;
}

double *ams_tree_columns(Arena *arena, const Shape *shape, const double *x, size_t rows) {
    size_t width = ams_tree_width(shape);
    double *columns = ams_indicators(arena, shape, x, rows, width);
    for (size_t i = 0; columns && i < rows; i++) {
        columns[i * width + width - 1] = -INFINITY;
    }
    return columns;
}

static inline uint32_t child_for(const Tree *tree, uint32_t node, const double *row) {
    return tree->left[node] + (row[tree->column[node]] > tree->value[node]);
}

/* Each step waits on memory, so several rows take theirs together. */
static void add_in_step(const Tree *tree, const double *columns, size_t width, double *sums) {
    uint32_t nodes[ROWS_IN_STEP] = {0};
    for (size_t level = 0; level < tree->depth; level++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < ROWS_IN_STEP; i++) {
            nodes[i] = child_for(tree, nodes[i], columns + i * width);
        }
    }
    for (size_t i = 0; i < ROWS_IN_STEP; i++) {
        sums[i] += tree->value[nodes[i]];
    }
}

void ams_tree_add(const Tree *tree, const double *columns, size_t width, size_t rows,
                  double *sums) {
    size_t i = 0;
    for (; i + ROWS_IN_STEP <= rows; i += ROWS_IN_STEP) {
        add_in_step(tree, columns + i * width, width, sums + i);
    }
    for (; i < rows; i++) {
        uint32_t node = 0;
        while (tree->left[node] != node) {
            node = child_for(tree, node, columns + i * width);
        }
        sums[i] += tree->value[node];
    }
}

ams_status ams_trees_predict(Job *job, const void *state, const double *x, size_t rows,
                             const Predicted *predicted) {
    const Trees *trees = state;
    size_t width = ams_tree_width(trees->shape);
    const double *columns = ams_tree_columns(&job->scratch, trees->shape, x, rows);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < rows; i++) {
        predicted->y[i] = trees->base;
    }
    for (size_t k = 0; k < trees->count; k++) {
        ams_tree_add(&trees->trees[k], columns, width, rows, predicted->y);
    }
    return AMS_OK;
}

/* Children come after their parent, so no walk can loop or leave the tree. */
static bool is_sound(const Tree *tree, size_t width) {
    for (size_t node = 0; node < tree->node_count; node++) {
        size_t left = tree->left[node];
        bool is_leaf = left == node && tree->column[node] == width - 1;
        bool is_split =
            left > node && left + 1 < tree->node_count && tree->column[node] < width - 1;
        if (!is_leaf && !is_split) {
            return false;
        }
    }
    return tree->node_count > 0;
}

void ams_trees_archive(Archive archive, const Shape *shape, void **state) {
    Trees *trees = ams_archive_state(archive, state, sizeof *trees);
    if (!trees) {
        return;
    }
    if (ams_archive_is_loading(archive)) {
        trees->shape = shape;
    }
    ams_archive_number(archive, "base", &trees->base);
    AMS_ARCHIVE_LIST(archive, "trees", trees->trees, trees->count);
    for (size_t k = 0; k < trees->count && ams_archive_ok(archive); k++) {
        Archive item = ams_archive_item(archive, "trees", k);
        Tree *tree = &trees->trees[k];
        ams_archive_size(item, "nodes", &tree->node_count, UINT32_MAX);
        ams_archive_size(item, "depth", &tree->depth, tree->node_count);
        ams_archive_indices(item, "column", &tree->column, tree->node_count);
        ams_archive_indices(item, "left", &tree->left, tree->node_count);
        ams_archive_doubles(item, "value", &tree->value, tree->node_count);
        ams_archive_require(item, ams_archive_ok(item) && is_sound(tree, ams_tree_width(shape)),
                            "left");
    }
}
