/* An input's cuts are scored in one of two ways. With few bins, each node keeps a table of their
 * sums. Where such tables would outnumber the rows, the cut is swept through the rows instead. */
#include "models/tree/levels.h"

#include <string.h>

typedef struct {
    size_t bins;
    bool is_tabled;
    size_t first_slot; /* in a node's table */
} Input;

typedef struct {
    uint32_t *cells;     /* the bins, inputs x rows */
    uint32_t *slots;     /* rows x tabled inputs */
    uint32_t *by_bin;    /* for each input, the rows in order of bin */
    uint32_t *bin_start; /* in that order */
} Sequence;

typedef struct {
    Sums all;
    Sums passed; /* by a sweep */
    Match uncut, cut;
    size_t last_visit;
} Node;

struct LevelSearch {
    const Bins *bins;
    size_t rows, most_depth;
    float penalty;
    Input *inputs;
    size_t tabled_inputs, slots;
    Sequence *sequences;
    Sums *tables; /* nodes x slots */
    Node *nodes;
    uint32_t *node_of_row;
    uint32_t *listed; /* the nodes of the current level */
    size_t listed_count, visit;
    uint32_t *moved; /* rows to be tabled */
    Match *matches;  /* of each cut of one input */
};

/* ---- Setting up ---- */

static size_t bins_of_input(const Bins *bins, size_t j) {
    size_t inputs = bins->shape->inputs;
    size_t count = bins->shape->label_counts[j];
    for (size_t at = j; at < bins->rows * inputs; at += inputs) {
        count = ams_max_size(count, bins->of_cell[at] - bins->first[j] + 1);
    }
    return count;
}

/* Returns the most bins of any input. */
static size_t plan_inputs(LevelSearch *search) {
    size_t most_bins = 0;
    for (size_t j = 0; j < search->bins->shape->inputs; j++) {
        size_t bins = bins_of_input(search->bins, j);
        bool is_tabled = bins << search->most_depth <= 4 * search->rows;
        search->inputs[j] = (Input){bins, is_tabled, search->slots};
        search->tabled_inputs += is_tabled;
        search->slots += is_tabled ? bins : 0;
        most_bins = ams_max_size(most_bins, bins);
    }
    return most_bins;
}

static void sort_by_bin(const LevelSearch *search, const Sequence *sequence, uint32_t *next) {
    size_t inputs = search->bins->shape->inputs;
    for (size_t at = 0; at < inputs * search->rows; at++) {
        sequence->bin_start[sequence->cells[at] + 1]++;
    }
    for (size_t bin = 0; bin < search->bins->first[inputs]; bin++) {
        next[bin] = sequence->bin_start[bin];
        sequence->bin_start[bin + 1] += sequence->bin_start[bin];
    }
    for (size_t at = 0; at < inputs * search->rows; at++) {
        sequence->by_bin[next[sequence->cells[at]]++] = (uint32_t)(at % search->rows);
    }
}

static ams_status start_sequence(Arena *arena, const LevelSearch *search, size_t s) {
    const Bins *bins = search->bins;
    size_t rows = search->rows;
    size_t inputs = bins->shape->inputs;
    Sequence *sequence = &search->sequences[s];
    *sequence = (Sequence){AMS_NEW(arena, inputs * rows, uint32_t),
                           AMS_NEW(arena, rows * search->tabled_inputs, uint32_t),
                           AMS_NEW(arena, inputs * rows, uint32_t),
                           AMS_NEW(arena, bins->first[inputs] + 1, uint32_t)};
    uint32_t *next = AMS_NEW(arena, bins->first[inputs], uint32_t);
    AMS_TRY(ams_arena_status(arena));
    uint32_t *slot = sequence->slots;
    for (size_t at = 0; at < rows * inputs; at++) {
        size_t j = at % inputs;
        uint32_t bin = bins->of_cell[s * rows * inputs + at];
        sequence->cells[j * rows + at / inputs] = bin;
        if (search->inputs[j].is_tabled) {
            *slot++ = (uint32_t)(search->inputs[j].first_slot + bin - bins->first[j]);
        }
    }
    sort_by_bin(search, sequence, next);
    return AMS_OK;
}

ams_status ams_level_search_create(Arena *arena, const Bins *bins, ObliviousPlan plan,
                                   LevelSearch **search) {
    size_t inner_nodes = (size_t)1 << plan.depth;
    LevelSearch made = {.bins = bins,
                        .rows = plan.rows,
                        .most_depth = plan.depth,
                        .penalty = (float)plan.penalty,
                        .inputs = AMS_NEW(arena, bins->shape->inputs, Input),
                        .sequences = AMS_NEW(arena, plan.sequences, Sequence),
                        .nodes = AMS_NEW(arena, inner_nodes, Node),
                        .node_of_row = AMS_NEW(arena, plan.rows, uint32_t),
                        .listed = AMS_NEW(arena, plan.rows, uint32_t),
                        .moved = AMS_NEW(arena, plan.rows, uint32_t)};
    AMS_TRY(ams_arena_status(arena));
    made.matches = AMS_NEW(arena, plan_inputs(&made), Match);
    made.tables = AMS_NEW(arena, inner_nodes * made.slots, Sums);
    *search = AMS_COPY(arena, &made, 1, LevelSearch);
    for (size_t s = 0; s < plan.sequences; s++) {
        AMS_TRY(start_sequence(arena, &made, s));
    }
    return AMS_OK;
}

/* ---- Scoring by tables ---- */

static Sums *table_of(const LevelSearch *search, size_t node) {
    return search->tables + node * search->slots;
}

/* Lists the rows on the side of the last cut that has fewer; returns 1 if that is the right. */
static uint32_t list_smaller_side(const LevelSearch *search, size_t depth, size_t *count) {
    const uint32_t *nodes = search->node_of_row;
    uint32_t right = 0;
    for (size_t i = 0; i < search->rows; i++) {
        right += nodes[i] & 1;
    }
    uint32_t side = depth == 0 || right <= search->rows / 2;
    size_t listed = 0;
    for (uint32_t i = 0; i < search->rows; i++) {
        search->moved[listed] = i;
        listed += (nodes[i] & 1) == side;
    }
    *count = listed;
    return side;
}

/* Only one child of each node is added up, since the other is the rest of their parent. */
static void fill_tables(const LevelSearch *search, const Sequence *sequence, const Sums *of_row,
                        size_t depth) {
    size_t count = 0;
    size_t first = (size_t)1 << depth | list_smaller_side(search, depth, &count);
    size_t end = (size_t)2 << depth;
    size_t inputs = search->tabled_inputs;
    for (size_t node = first; node < end; node += 2) {
        memset(table_of(search, node), 0, search->slots * sizeof(Sums));
    }
    for (size_t k = 0; k < count; k++) {
        size_t i = search->moved[k];
        Sums row = of_row[i];
        Sums *table = table_of(search, search->node_of_row[i]);
        const uint32_t *slots = sequence->slots + i * inputs;
        for (size_t j = 0; j < inputs; j++) {
            table[slots[j]] = plus(table[slots[j]], row);
        }
    }
    for (size_t node = first; depth > 0 && node < end; node += 2) {
        const Sums *parent = table_of(search, node / 2);
        const Sums *added = table_of(search, node);
        Sums *rest = table_of(search, node ^ 1);
        for (size_t slot = 0; slot < search->slots; slot++) {
            rest[slot] = minus(parent[slot], added[slot]);
        }
    }
}

static void match_from_tables(const LevelSearch *search, size_t input, size_t cuts) {
    bool is_number = search->bins->shape->label_counts[input] == 0;
    float penalty = search->penalty;
    Match *matches = search->matches;
    memset(matches, 0, cuts * sizeof *matches);
    for (size_t k = 0; k < search->listed_count; k++) {
        const Sums *bins = table_of(search, search->listed[k]) + search->inputs[input].first_slot;
        Sums all = search->nodes[search->listed[k]].all;
        Sums passed = {0};
        for (size_t c = 0; c < cuts; c++) {
            passed = is_number ? plus(passed, bins[c]) : bins[c];
            matches[c] = with_cut(matches[c], all, passed, penalty);
        }
    }
}

/* ---- Scoring by sweeps ---- */

/* Returns the match of the level with no further cut. */
static Match start_sweep(const LevelSearch *search) {
    Match level = {0};
    for (size_t k = 0; k < search->listed_count; k++) {
        Node *node = &search->nodes[search->listed[k]];
        node->passed = (Sums){0};
        node->cut = node->uncut;
        level = (Match){level.product + node->uncut.product, level.square + node->uncut.square};
    }
    return level;
}

/* Moves some rows across the cut, and updates the level's match for each node, or for each row's if
 * that is quicker. */
static Match pass_rows(const LevelSearch *search, const Sums *of_row, const uint32_t *rows,
                       size_t count, Match level) {
    Node *nodes = search->nodes;
    const uint32_t *node_of_row = search->node_of_row;
    for (size_t i = 0; i < count; i++) {
        Node *node = &nodes[node_of_row[rows[i]]];
        node->passed = plus(node->passed, of_row[rows[i]]);
    }
    float penalty = search->penalty;
    bool by_row = count < search->listed_count;
    for (size_t k = 0; k < ams_min_size(count, search->listed_count); k++) {
        Node *node = &nodes[by_row ? node_of_row[rows[k]] : search->listed[k]];
        Match cut = with_cut((Match){0}, node->all, node->passed, penalty);
        level.product += cut.product - node->cut.product;
        level.square += cut.square - node->cut.square;
        node->cut = cut;
    }
    return level;
}

/* Inlined into its caller, it would run short of registers. */
static __attribute__((noinline)) void match_by_sweep(const LevelSearch *search,
                                                     const Sequence *sequence, const Sums *of_row,
                                                     size_t input, size_t cuts) {
    const uint32_t *start = sequence->bin_start + search->bins->first[input];
    bool is_number = search->bins->shape->label_counts[input] == 0;
    Match level = {0};
    for (size_t c = 0; c < cuts; c++) {
        level = is_number && c > 0 ? level : start_sweep(search);
        level =
            pass_rows(search, of_row, sequence->by_bin + start[c], start[c + 1] - start[c], level);
        search->matches[c] = level;
    }
}

/* ---- Choosing ---- */

/* Lists a level's nodes, or where those outnumber the rows the ones that hold any. */
static void list_nodes(LevelSearch *search, size_t depth) {
    uint32_t first = (uint32_t)1 << depth;
    bool are_few = first <= search->rows;
    size_t visit = ++search->visit;
    search->listed_count = 0;
    for (uint32_t i = 0; i < (are_few ? first : search->rows); i++) {
        uint32_t number = are_few ? first + i : search->node_of_row[i];
        Node *node = &search->nodes[number];
        search->listed[search->listed_count] = number;
        search->listed_count += node->last_visit != visit;
        node->last_visit = visit;
        node->all = (Sums){0};
    }
}

/* The bins of any one input add up to their node. */
static void sum_nodes(const LevelSearch *search, const Sums *of_row) {
    const Input *tabled = search->inputs;
    while (search->tabled_inputs > 0 && !tabled->is_tabled) {
        tabled++;
    }
    for (size_t i = 0; !tabled->is_tabled && i < search->rows; i++) {
        Node *node = &search->nodes[search->node_of_row[i]];
        node->all = plus(node->all, of_row[i]);
    }
    for (size_t k = 0; k < search->listed_count; k++) {
        Node *node = &search->nodes[search->listed[k]];
        for (size_t bin = 0; tabled->is_tabled && bin < tabled->bins; bin++) {
            node->all = plus(node->all, table_of(search, search->listed[k])[bin]);
        }
        node->uncut = with_leaf((Match){0}, node->all, search->penalty);
    }
}

/* Of mean 0 and deviation 1: the sum of four uniform numbers is near enough to normal. */
static double quick_normal(Random *random) {
    uint64_t bits = ams_random_bits(random);
    uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return ((double)sum * 0x1p-16 - 2) * sqrt(3);
}

/* A number is cut above each of its bins but the last; a category, as each label against the rest.
 * With no cut to make, it returns one that sends no bin to the right. */
static Cut best_cut(const LevelSearch *search, const Sequence *sequence, const Sums *of_row,
                    double noise, Random *random) {
    Cut best = {0};
    double best_score = -INFINITY;
    for (size_t j = 0; j < search->bins->shape->inputs; j++) {
        size_t labels = search->bins->shape->label_counts[j];
        size_t cuts = labels > 2 ? labels : search->inputs[j].bins - 1;
        if (search->inputs[j].is_tabled) {
            match_from_tables(search, j, cuts);
        } else {
            match_by_sweep(search, sequence, of_row, j, cuts);
        }
        for (size_t c = 0; c < cuts; c++) {
            double score = score_of(search->matches[c]) + noise * quick_normal(random);
            if (score > best_score) {
                uint32_t bin = (uint32_t)(search->bins->first[j] + c);
                best = labels > 0 ? (Cut){j, bin, 1} : (Cut){j, bin + 1, UINT16_MAX};
                best_score = score;
            }
        }
    }
    return best;
}

static void start_at_root(const LevelSearch *search) {
    for (size_t i = 0; i < search->rows; i++) {
        search->node_of_row[i] = 1;
    }
}

static void descend(const LevelSearch *search, const Sequence *sequence, Cut cut) {
    const uint32_t *cells = sequence->cells + cut.input * search->rows;
    uint32_t *restrict nodes = search->node_of_row;
    for (size_t i = 0; i < search->rows; i++) {
        nodes[i] = 2 * nodes[i] + (cells[i] - cut.right_first < cut.right_count);
    }
}

static bool is_new(const Levels *levels, Cut cut) {
    for (size_t d = 0; d < levels->depth; d++) {
        if (levels->cuts[d].right_first == cut.right_first) {
            return false;
        }
    }
    return cut.right_count > 0;
}

/* The tree ends where the best cut is one that it has made already, and so divides nothing. */
void ams_levels_choose(LevelSearch *search, size_t sequence, const Sums *of_row, double noise,
                       Random *random, Levels *levels) {
    const Sequence *chooser = &search->sequences[sequence];
    start_at_root(search);
    for (levels->depth = 0; levels->depth < search->most_depth; levels->depth++) {
        list_nodes(search, levels->depth);
        if (search->tabled_inputs > 0) {
            fill_tables(search, chooser, of_row, levels->depth);
        }
        sum_nodes(search, of_row);
        Cut cut = best_cut(search, chooser, of_row, noise, random);
        if (!is_new(levels, cut)) {
            return;
        }
        levels->cuts[levels->depth] = cut;
        descend(search, chooser, cut);
    }
}

const uint32_t *ams_levels_leaves(LevelSearch *search, size_t sequence, const Levels *levels) {
    start_at_root(search);
    for (size_t d = 0; d < levels->depth; d++) {
        descend(search, &search->sequences[sequence], levels->cuts[d]);
    }
    return search->node_of_row;
}
