/* Sums of regression trees: what every forest and booster fits, predicts with and saves.
 *
 * Trees test columns, not inputs: a number has one column, and a category one for each label,
 * holding 0 or 1. A last column holds minus infinity. A leaf tests that one and is its own left
 * child, so many rows can walk a tree in step, with no branch to mispredict. */
#ifndef AMS_MODELS_TREE_TREES_H
#define AMS_MODELS_TREE_TREES_H

#include "models/learner.h"

typedef struct {
    size_t node_count, depth;
    uint32_t *column;
    uint32_t *left; /* the right child follows it */
    double *value;  /* a row goes right if it is above this; or a leaf's prediction */
} Tree;

typedef struct {
    const Shape *shape;
    double base;
    Tree *trees;
    size_t count;
} Trees;

/* With room for `count` trees; the arena remembers a failure. */
Trees *ams_trees_create(Arena *arena, const Shape *shape, size_t count, double base);

/* A tree being grown, with room for `most_nodes`, and a copy of one that is as large as it need be.
 */
Tree ams_tree_create(Arena *arena, size_t most_nodes);
ams_status ams_tree_copy(Arena *arena, const Tree *tree, Tree *copy);

/* The columns, the leaves' one included. */
size_t ams_tree_width(const Shape *shape);

/* rows x ams_tree_width() values; NULL if the arena fails. */
double *ams_tree_columns(Arena *arena, const Shape *shape, const double *x, size_t rows);

/* Adds the tree's prediction for each row to `sums`. */
void ams_tree_add(const Tree *tree, const double *columns, size_t width, size_t rows, double *sums);

/* These three serve as a Learner's, for a state that is a Trees. */
ams_status ams_trees_predict(Job *job, const void *state, const double *x, size_t rows,
                             const Predicted *predicted);
void ams_trees_archive(Archive archive, const Shape *shape, void **state);
const char *ams_trees_write_c(CSource *source, const void *state);

/* Adds the trees' arrays, and returns an expression for what tree `k` predicts at `x`. */
const char *ams_trees_write_walk(CSource *source, const Trees *trees);

#endif
