/* A surface's coefficients, with a row for every label of a category, and its equation. */
#include "analysis/surface/tables.h"
#include "linear/equation.h"
#include "stats/distributions.h"
#include "tensor/linalg.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;    /* "speed*material[PLA]" */
    const char *written; /* "speed*[material = PLA]" */
    double natural;
    double size; /* of the term in natural units, at its largest */
    LinearEstimate coded;
    double vif;
    bool is_tested; /* a part of a mixture is not: its coefficient is no difference */
} Coefficient;

typedef struct {
    Arena *arena;
    const SurfaceFit *surface;
    const double *natural;
    double *point, *row;
    Coefficient *items;
    size_t count;
} Coefficients;

static void add(Coefficients *all, Coefficient coefficient) {
    Coefficient *items = AMS_GROW(all->arena, all->items, all->count, Coefficient);
    if (items) {
        items[all->count++] = coefficient;
        all->items = items;
    }
}

/* The variance of the coefficient, over what it would be if no other column overlapped its own. */
static double inflation_of(const LinearFit *fit, size_t column) {
    const LeastSquares *plain = &ams_linear_summary(fit)->fit;
    size_t j = column + fit->block_columns;
    const double *coordinates = plain->r + j * plain->q.capacity;
    memset(fit->weights, 0, plain->columns * sizeof *fit->weights);
    fit->weights[j] = 1;
    return ams_least_squares_variance(plain, fit->weights, fit->work) *
           ams_inner_product(coordinates + 1, coordinates + 1, plain->q.rank - 1);
}

static const char *curvature_text(Arena *arena, const ModelMatrix *matrix) {
    Text squares = {.arena = arena};
    size_t count = 0;
    for (size_t j = 0; j + 1 < matrix->width; j++) {
        const Coding *coding = &matrix->codings[j];
        if (coding->can_curve) {
            ams_text_add_item(&squares, " + ", "((%s %c %.12g)/%.12g)^2",
                              ams_equation_name(arena, coding->name),
                              coding->centre < 0 ? '+' : '-', fabs(coding->centre), coding->spread);
            count++;
        }
    }
    return ams_format(arena, "(1 - (%s)/%zu)", ams_text_string(&squares), count);
}

/* Puts the term's numbers at a coded 1 and its categories at one combination of their labels, and
 * names it. False past the last combination. */
static bool choose_labels(const Coefficients *all, const ModelTerm *term, size_t combination,
                          Coefficient *coefficient) {
    const ModelMatrix *matrix = &all->surface->fit.matrix;
    Text name = {.arena = all->arena};
    Text written = {.arena = all->arena};
    coefficient->size = 1;
    for (size_t k = 0; k < term->degree; k += ams_term_power(term, term->parts[k])) {
        const Coding *coding = &matrix->codings[term->parts[k]];
        size_t power = ams_term_power(term, term->parts[k]);
        const char *plain = ams_equation_name(all->arena, coding->name);
        if (ams_coding_has_levels(coding)) {
            double level = coding->levels[combination % coding->level_count];
            const char *label = all->surface->space->factors[coding->factor].labels[(size_t)level];
            all->point[coding->factor] = level;
            combination /= coding->level_count;
            ams_text_add_item(&name, "*", "%s[%s]", coding->name, label);
            ams_text_add_item(&written, "*", "[%s = %s]", plain, label);
            continue;
        }
        const char *raised = power > 1 ? ams_format(all->arena, "^%zu", power) : "";
        all->point[coding->factor] = coding->centre + coding->spread;
        coefficient->size *= pow(fabs(coding->centre) + coding->spread, (double)power);
        ams_text_add_item(&name, "*", "%s%s", coding->name, raised);
        ams_text_add_item(&written, "*", "%s%s", plain, raised);
    }
    coefficient->name = ams_text_string(&name);
    coefficient->written = ams_term_group(matrix, term) == GROUP_CURVATURE
                               ? curvature_text(all->arena, matrix)
                               : ams_text_string(&written);
    return combination == 0;
}

/* The matrix has a constant besides a mixture's parts, and each of their coefficients includes it.
 */
static void add_term(Coefficients *all, const ModelTerm *term) {
    const LinearFit *fit = &all->surface->fit;
    double *weights = all->row + term->first;
    Coefficient coefficient = {.is_tested = ams_term_group(&fit->matrix, term) != GROUP_BLEND};
    for (size_t c = 0; term->count > 0 && choose_labels(all, term, c, &coefficient); c++) {
        memset(all->row, 0, fit->matrix.columns * sizeof *all->row);
        all->row[0] = !coefficient.is_tested;
        ams_matrix_put_term(&fit->matrix, term, all->point, weights);
        size_t columns = 0;
        size_t column = 0;
        for (size_t k = 0; k < term->count; k++) {
            weights[k] = round(weights[k]);
            columns += weights[k] != 0;
            column = weights[k] != 0 ? term->first + k : column;
        }
        coefficient.natural = ams_inner_product(weights, all->natural + term->first, term->count);
        coefficient.coded = ams_linear_estimate(fit, all->row);
        coefficient.coded.value = ams_without_rounding(fit, coefficient.coded.value);
        coefficient.vif = columns == 1 && coefficient.is_tested ? inflation_of(fit, column) : NAN;
        add(all, coefficient);
    }
}

static Coefficients list_coefficients(const SurfaceView *view) {
    Arena *arena = &view->job->scratch;
    const SurfaceFit *surface = view->surface;
    const ModelMatrix *matrix = &surface->fit.matrix;
    Coefficients all = {
        arena, surface, ams_natural_coefficients(arena, matrix, surface->polynomial.coefficients),
        AMS_NEW(arena, matrix->width, double), .row = AMS_NEW(arena, matrix->columns, double)};
    if (arena->failed) {
        return all;
    }
    if (surface->mixture.parts.count == 0) {
        all.row[0] = 1;
        add(&all, (Coefficient){"constant", "", all.natural[0], 1,
                                ams_linear_estimate(&surface->fit, all.row), NAN, true});
    }
    for (size_t t = 0; t < matrix->term_count; t++) {
        add_term(&all, &matrix->terms[t]);
    }
    return all;
}

void ams_put_coefficients(const SurfaceView *view, ams_table *table) {
    const LinearFit *fit = &view->surface->fit;
    Coefficients all = list_coefficients(view);
    for (size_t i = 0; i < all.count; i++) {
        const Coefficient *coefficient = &all.items[i];
        double error = ams_linear_error(fit, coefficient->coded);
        double t = coefficient->is_tested && error > 0 ? coefficient->coded.value / error : NAN;
        double freedom = isnan(t) ? NAN : ams_linear_freedom(fit, coefficient->coded);
        ams_table_put_text(table, view->target);
        ams_table_put_text(table, coefficient->name);
        ams_table_put_number(table, isnan(coefficient->coded.value) ? NAN : coefficient->natural);
        ams_table_put_number(table, coefficient->coded.value);
        ams_table_put_number(table, error);
        ams_table_put_number(table, t);
        ams_table_put_number(table, ams_f_upper(t * t, 1, freedom));
        ams_table_put_number(table, coefficient->vif);
        ams_table_put_number(table, freedom);
    }
}

static const char *left_side(Arena *arena, const char *target, double power) {
    const char *name = ams_equation_name(arena, target);
    if (power == 1) {
        return name;
    }
    return power == 0 ? ams_format(arena, "ln(%s)", name)
                      : ams_format(arena, "(%s^%g - 1)/%g", name, power, power);
}

void ams_put_equation(const SurfaceView *view, ams_table *table) {
    Arena *arena = &view->job->scratch;
    Coefficients all = list_coefficients(view);
    double size = 0;
    for (size_t i = 0; i < all.count; i++) {
        size += fabs(all.items[i].natural) * all.items[i].size;
    }
    int digits = ams_equation_digits(size, sqrt(ams_mean_square(view->surface->fit.plain.total)));
    Text sum = {.arena = arena};
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.items[i].natural != 0) {
            ams_sum_add(&sum, all.items[i].natural, digits, all.items[i].written);
        }
    }
    ams_table_put_text(table, view->target);
    ams_table_put_text(table,
                       ams_format(arena, "%s = %s",
                                  left_side(arena, view->target, view->surface->polynomial.power),
                                  ams_text_string(&sum)));
}
