/* Arrays are computed, not copied from tables: from the linear forms over a finite field (Rao and
 * Hamming), from quadratic residues (Paley), or by developing a difference matrix (Bose and Bush).
 */
#include "design/arrays/arrays.h"

/* An element is a polynomial over the prime, written as a number in that base. */
typedef struct {
    size_t size, prime;
    size_t overflow; /* what the first power of x that does not fit reduces to */
} Field;

static const Field FIELDS[] = {{2, 2, 0}, {3, 3, 0}, {4, 2, 3}, {5, 5, 0},
                               {7, 7, 0}, {8, 2, 3}, {9, 3, 2}};

/* Difference matrices modulo 3: in any two columns, the differences are 0, 1 and 2 equally often.
 * The first gives the customary L18. */
static const char *const DIFFERENCES_6[] = {"000000", "001122", "010212",
                                            "022110", "012021", "021201"};
static const char *const DIFFERENCES_12[] = {
    "000000000000", "000011112222", "000102221112", "001220120121", "010221202011", "012012020211",
    "012120012102", "012202111020", "021020211210", "021102102201", "021211021002", "022111200120"};

static const Field *field_of(size_t size) {
    for (size_t i = 0; i < AMS_LENGTH(FIELDS); i++) {
        if (FIELDS[i].size == size) {
            return &FIELDS[i];
        }
    }
    return NULL;
}

bool ams_array_has_field(size_t levels) {
    return field_of(levels);
}

/* a + times * b */
static size_t add(const Field *field, size_t a, size_t b, size_t times) {
    size_t sum = 0;
    for (size_t place = 1; place < field->size; place *= field->prime) {
        sum += (a / place + times * (b / place)) % field->prime * place;
    }
    return sum;
}

static size_t multiply(const Field *field, size_t a, size_t b) {
    size_t product = 0;
    for (; b > 0; b /= field->prime) {
        product = add(field, product, a, b % field->prime);
        a = add(field, a * field->prime % field->size, field->overflow,
                a * field->prime / field->size);
    }
    return product;
}

/* The cells of a new last column; NULL if the arena fails. */
static uint8_t *add_column(Arena *arena, Array *array, size_t levels) {
    uint8_t *cells = AMS_NEW(arena, array->runs, uint8_t);
    array->columns =
        arena->failed ? NULL : AMS_GROW(arena, array->columns, array->count, ArrayColumn);
    if (!array->columns) {
        array->count = 0;
        return NULL;
    }
    array->columns[array->count++] = (ArrayColumn){levels, cells};
    return cells;
}

/* A column of `source`, read at the runs that another column's levels name. */
static void add_mapped(Arena *arena, Array *array, const ArrayColumn *source, const uint8_t *runs) {
    uint8_t *cells = add_column(arena, array, source->levels);
    for (size_t run = 0; cells && run < array->runs; run++) {
        cells[run] = source->cells[runs ? runs[run] : run];
    }
}

/* The digits of `form`, lowest first, weight the digits of the run's number, highest first. */
static void add_form(Arena *arena, Array *array, const Field *field, size_t form) {
    uint8_t *cells = add_column(arena, array, field->size);
    for (size_t run = 0; cells && run < array->runs; run++) {
        size_t level = 0;
        for (size_t rest = form, place = array->runs / field->size; rest > 0;
             rest /= field->size, place /= field->size) {
            level = add(field, level,
                        multiply(field, run / place % field->size, rest % field->size), 1);
        }
        cells[run] = (uint8_t)level;
    }
}

/* Forms that are multiples of each other give the same column, so the leading digit is always 1. */
Array ams_array_regular(Arena *arena, size_t levels, size_t power) {
    Array array = {.runs = 1, .is_regular = true};
    for (size_t i = 0; i < power; i++) {
        array.runs *= levels;
    }
    for (size_t lead = 1; lead < array.runs; lead *= levels) {
        for (size_t form = lead; form < 2 * lead; form++) {
            add_form(arena, &array, field_of(levels), form);
        }
    }
    return array;
}

Array ams_array_l12(Arena *arena) {
    enum { PRIME = 11 };
    Array array = {.runs = PRIME + 1};
    for (size_t shift = 0; shift < PRIME; shift++) {
        uint8_t *cells = add_column(arena, &array, 2);
        for (size_t root = 0; cells && root < PRIME; root++) {
            cells[1 + (root * root + shift) % PRIME] = 1;
        }
    }
    return array;
}

static Array all_pairs(Arena *arena, size_t first, size_t second) {
    Array array = {.runs = first * second};
    uint8_t *slow = add_column(arena, &array, first);
    uint8_t *fast = add_column(arena, &array, second);
    for (size_t run = 0; slow && fast && run < array.runs; run++) {
        slow[run] = (uint8_t)(run / second);
        fast[run] = (uint8_t)(run % second);
    }
    return array;
}

static size_t difference(size_t size, size_t row, size_t column) {
    if (size == 8) { /* the products of the field of 8, less one bit */
        return multiply(field_of(8), row, column) % 4;
    }
    return (size_t)((size == 6 ? DIFFERENCES_6 : DIFFERENCES_12)[row][column] - '0');
}

/* Repeats each run of `head` once for each level, and adds that level to its row of the square
 * difference matrix. */
static Array develop(Arena *arena, Array head, size_t levels) {
    Array array = {.runs = head.runs * levels};
    for (size_t k = 0; k < head.count + head.runs; k++) {
        bool in_head = k < head.count;
        uint8_t *cells = add_column(arena, &array, in_head ? head.columns[k].levels : levels);
        for (size_t run = 0; cells && run < array.runs; run++) {
            size_t row = run / levels;
            cells[run] = in_head ? head.columns[k].cells[row]
                                 : (uint8_t)add(field_of(levels), run % levels,
                                                difference(head.runs, row, k - head.count), 1);
        }
    }
    return array;
}

Array ams_array_l18(Arena *arena) {
    return develop(arena, all_pairs(arena, 2, 3), 3);
}

Array ams_array_l32(Arena *arena) {
    return develop(arena, all_pairs(arena, 2, 4), 4);
}

Array ams_array_l36(Arena *arena, bool many_two_level) {
    return develop(arena, many_two_level ? ams_array_l12(arena) : all_pairs(arena, 4, 3), 3);
}

Array ams_array_merge(Arena *arena, Array array, size_t count) {
    Array merged = {.runs = array.runs, .is_regular = array.is_regular};
    if (array.count < count) {
        return merged;
    }
    const ArrayColumn *pair = array.columns;
    uint8_t *cells = add_column(arena, &merged, pair[0].levels * pair[1].levels);
    for (size_t run = 0; cells && run < array.runs; run++) {
        cells[run] = (uint8_t)(pair[0].cells[run] * pair[1].levels + pair[1].cells[run]);
    }
    for (size_t k = count; k < array.count; k++) {
        add_mapped(arena, &merged, &array.columns[k], NULL);
    }
    return merged;
}

/* The root of a column's levels if it can be split, else 0. */
static size_t root_of(const ArrayColumn *column) {
    return column->levels == 4 ? 2 : column->levels == 9 ? 3 : 0;
}

Array ams_array_split(Arena *arena, Array array, size_t count) {
    size_t first = array.count;
    for (size_t total = array.count; first > 0 && total < count;) {
        total += root_of(&array.columns[--first]);
    }
    Array split = {.runs = array.runs, .is_regular = array.is_regular};
    for (size_t k = 0; k < array.count; k++) {
        const ArrayColumn *column = &array.columns[k];
        if (k < first || root_of(column) == 0) {
            add_mapped(arena, &split, column, NULL);
            continue;
        }
        Array parts = ams_array_regular(arena, root_of(column), 2);
        for (size_t part = 0; part < parts.count; part++) {
            add_mapped(arena, &split, &parts.columns[part], column->cells);
        }
    }
    return split;
}
