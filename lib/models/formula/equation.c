#include "models/formula/equation.h"

#include <math.h>
#include <string.h>

enum { FEWEST_DIGITS = 5, SHAPE_EXTRA_DIGITS = 2, ORIGIN_DIGITS = 15, ALL_DIGITS = 17 };

/* A name that could be misread goes in backticks, as it does in goals and constraints. */
static const char *name_text(Arena *arena, const char *name) {
    static const char PLAIN[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    bool is_plain = name[strspn(name, PLAIN)] == '\0' && name[0] > '9';
    return is_plain ? name : ams_format(arena, "`%s`", name);
}

static const char *variable_text(Arena *arena, const Space *space, const Variable *variable) {
    const Factor *factor = &space->factors[variable->factor];
    const char *name = name_text(arena, factor->name);
    if (variable->is_indicator) {
        return ams_format(arena, "[%s = %s]", name, factor->labels[variable->label]);
    }
    return variable->code_count > 0 ? ams_format(arena, "level(%s)", name) : name;
}

static const char *shifted_text(Arena *arena, const char *name, double origin) {
    if (origin == 0) {
        return name;
    }
    return ams_format(arena, "(%s %c %.*g)", name, origin < 0 ? '+' : '-', ORIGIN_DIGITS,
                      fabs(origin));
}

/* An exponential is written about the middle of the tested range, since about 0 its coefficient
 * could overflow. */
static const char *curve_text(Arena *arena, const Term *term, const char *name, int digits) {
    if (term->type == TERM_EXPONENTIAL) {
        Scale scale = ams_variable_scale(term->variable);
        return ams_format(arena, "exp(%.*g*%s)", digits, term->shape / scale.spread,
                          shifted_text(arena, name, scale.center));
    }
    double origin = ams_variable_base(term->variable).center;
    const char *base = shifted_text(arena, name, origin);
    if (term->type == TERM_ROOT) {
        return ams_format(arena, origin == 0 ? "sqrt(%s)" : "sqrt%s", base);
    }
    return ams_format(arena, "%s^%.*g", base, digits, term->shape);
}

static const char *term_text(Arena *arena, const Space *space, const Term *term, int digits) {
    if (term->type == TERM_CONSTANT) {
        return "";
    }
    const char *name = variable_text(arena, space, term->variable);
    if (term->type != TERM_PRODUCT) {
        return term->type == TERM_STRAIGHT ? name : curve_text(arena, term, name, digits);
    }
    if (term->other == term->variable) {
        return ams_format(arena, "%s^2", name);
    }
    return ams_format(arena, "%s*%s", name, variable_text(arena, space, term->other));
}

/* ---- From scaled terms to the user's units ---- */

static size_t main_term_of(const Formula *formula, const Variable *variable) {
    return 1 + (size_t)(variable - formula->variables.items);
}

/* Multiplies out (a - centre)(b - centre). */
static void expand_product(const Formula *formula, size_t k, double coefficient, double *plain) {
    const Term *term = &formula->terms[k];
    Scale a = ams_variable_scale(term->variable);
    Scale b = ams_variable_scale(term->other);
    plain[k] = coefficient / (a.spread * b.spread);
    plain[main_term_of(formula, term->variable)] -= plain[k] * b.center;
    plain[main_term_of(formula, term->other)] -= plain[k] * a.center;
    plain[0] += plain[k] * a.center * b.center;
}

static void expand_term(const Formula *formula, size_t k, double coefficient, double *plain) {
    const Term *term = &formula->terms[k];
    if (term->type == TERM_PRODUCT) {
        expand_product(formula, k, coefficient, plain);
    } else if (term->type == TERM_STRAIGHT) {
        Scale scale = ams_variable_scale(term->variable);
        plain[k] += coefficient / scale.spread;
        plain[0] -= coefficient / scale.spread * scale.center;
    } else {
        double unit = term->type == TERM_EXPONENTIAL ? 1 : ams_variable_base(term->variable).spread;
        plain[k] = coefficient * term->gain / pow(unit, term->shape);
        plain[0] += coefficient * term->offset;
    }
}

/* The coefficient of each term as it is written; NULL if the arena fails. */
static double *plain_coefficients(Arena *arena, const Formula *formula, Scale target) {
    double *plain = AMS_NEW(arena, formula->term_count, double);
    if (plain) {
        plain[0] = ams_unscaled(target, formula->terms[0].coefficient);
        for (size_t k = 1; k < formula->term_count; k++) {
            expand_term(formula, k, target.spread * formula->terms[k].coefficient, plain);
        }
    }
    return plain;
}

static double largest_code(const Variable *variable) {
    return variable ? fmax(fabs(variable->low), fabs(variable->high)) : 1;
}

/* Of a term as it is written, over the tested range. */
static double largest_value(const Term *term) {
    if (term->type < TERM_ROOT) {
        return largest_code(term->variable) * largest_code(term->other);
    }
    return term->type == TERM_EXPONENTIAL
               ? exp(fabs(term->shape))
               : pow(ams_variable_base(term->variable).spread, term->shape);
}

/* Large terms that nearly cancel need more digits. */
static int digits_needed(const Formula *formula, const double *plain, Scale target) {
    double total = 0;
    for (size_t k = 0; k < formula->term_count; k++) {
        total += fabs(plain[k]) * largest_value(&formula->terms[k]);
    }
    double lost = target.spread > 0 ? ceil(log10(total / target.spread)) : 10;
    return (int)fmin(FEWEST_DIGITS + fmax(lost, 0), ALL_DIGITS);
}

/* ---- Text and tables ---- */

void ams_sum_add(Text *sum, double coefficient, int digits, const char *term) {
    bool is_first = sum->length == 0;
    const char *sign = coefficient < 0 ? (is_first ? "-" : " - ") : (is_first ? "" : " + ");
    ams_text_add(sum, "%s%.*g%s%s", sign, digits, fabs(coefficient), *term ? "*" : "", term);
}

const char *ams_formula_text(Arena *arena, const Formula *formula, const Legend *legend) {
    const double *plain = plain_coefficients(arena, formula, legend->scales[0]);
    if (!plain) {
        return "";
    }
    int digits = digits_needed(formula, plain, legend->scales[0]);
    Text sum = {.arena = arena};
    for (size_t k = 0; k < formula->term_count; k++) {
        if (k == 0 || plain[k] != 0) {
            ams_sum_add(
                &sum, plain[k], digits,
                term_text(arena, legend->space, &formula->terms[k], digits + SHAPE_EXTRA_DIGITS));
        }
    }
    return ams_text_string(&sum);
}

void ams_equation_add(Arena *arena, const Legend *legend, const char *name, const char *sum,
                      ams_result *result) {
    ams_table *table = ams_result_continue(
        result, "equation", "the fitted formula, in the units of the data", "target equation");
    ams_table_put_text(table, legend->target_names[0]);
    ams_table_put_text(table, ams_format(arena, "%s = %s", name_text(arena, name), sum));
}

void ams_formula_add_coefficients(Arena *arena, const Formula *formula, const Legend *legend,
                                  ams_result *result) {
    ams_table *table =
        ams_result_continue(result, "coefficients", "the equation's terms, in full precision",
                            "target term coefficient");
    const double *plain = plain_coefficients(arena, formula, legend->scales[0]);
    for (size_t k = 0; plain && k < formula->term_count; k++) {
        const Term *term = &formula->terms[k];
        if (!term->is_aliased || plain[k] != 0) {
            ams_table_put_text(table, legend->target_names[0]);
            ams_table_put_text(table, k == 0 ? "(intercept)"
                                             : term_text(arena, legend->space, term, ALL_DIGITS));
            ams_table_put_number(table, plain[k]);
        }
    }
}

const char *ams_formula_aliased_text(Arena *arena, const Formula *formula, const Space *space) {
    const char **names = AMS_NEW(arena, formula->term_count, const char *);
    size_t count = 0;
    for (size_t k = 1; names && k < formula->term_count; k++) {
        const Term *term = &formula->terms[k];
        if (term->is_aliased) {
            names[count++] = term->type == TERM_PRODUCT
                                 ? term_text(arena, space, term, 0)
                                 : variable_text(arena, space, term->variable);
        }
    }
    return ams_join(arena, names, count);
}

void ams_variable_describe(Arena *arena, const Variable *variable, const Legend *legend,
                           ams_result *result) {
    const Factor *factor = &legend->space->factors[variable->factor];
    for (size_t k = 0; !variable->is_indicator && k < variable->code_count; k++) {
        ams_table *table =
            ams_result_continue(result, "level_codes", "what level() gives in the equation",
                                "target factor level code");
        double level = variable->knots ? variable->knots[k] : (double)k;
        ams_table_put_text(table, legend->target_names[0]);
        ams_table_put_text(table, factor->name);
        ams_table_put_text(table, ams_factor_text(arena, factor, level));
        ams_table_put_number(table, variable->codes[k]);
    }
}

void ams_show_by_default(ams_result *result, const char *table) {
    ResultTable *entry = ams_result_entry(result, table);
    if (entry) {
        entry->showing = SHOW_TABLE;
    }
}
