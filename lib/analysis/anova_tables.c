#include "analysis/anova_tables.h"

#include "stats/distributions.h"
#include "tensor/linalg.h"

#include <math.h>

static double share_of_total(const LinearFit *fit, double ss) {
    return fit->plain.total.ss > 0 ? ss / fit->plain.total.ss : NAN;
}

static void put_source(const char *target, const LinearFit *fit, const char *name,
                       const TermTest *test, const char *error, ams_table *table) {
    bool is_aliased = ams_test_is_aliased(test);
    size_t own_freedom = test->adjusted.freedom;
    ams_table_put_text(table, target);
    ams_table_put_text(table, name);
    ams_table_put_count(table, test->sequential.freedom);
    ams_table_put_number(table, test->sequential.ss);
    ams_table_put_number(table, own_freedom > 0 || !is_aliased ? test->adjusted.ss : NAN);
    ams_table_put_number(table, ams_mean_square(test->adjusted));
    ams_table_put_number(table, test->f);
    ams_table_put_number(table, test->p);
    ams_table_put_number(table, 100 * share_of_total(fit, test->sequential.ss));
    ams_table_put_number(table, is_aliased ? (double)own_freedom : NAN);
    ams_table_put_text(table, isnan(test->f) ? NULL : error);
    ams_table_put_number(table, isnan(test->f) ? NAN : test->error_freedom);
}

/* An `error` of {0} gives no test. */
static TermTest plain_test(Squares squares, Squares error) {
    return (TermTest){.sequential = squares,
                      .adjusted = squares,
                      .f = ams_f_ratio(squares, error),
                      .error_freedom = (double)error.freedom,
                      .p = ams_f_test(squares, error)};
}

void ams_put_anova_blocks(const char *target, const LinearFit *fit, ams_table *table) {
    if (fit->role == BATCHES_FIXED) {
        TermTest test = plain_test(fit->between, fit->residual);
        test.sequential.ss = ams_inner_product(fit->blocked.fit.effects + 1,
                                               fit->blocked.fit.effects + 1, fit->between.freedom);
        put_source(target, fit, "block", &test, ams_error_name(fit, false), table);
    }
}

void ams_put_anova_term(const char *target, const LinearFit *fit, const char *name,
                        const TermTest *test, ams_table *table) {
    put_source(target, fit, name, test, ams_error_name(fit, test->is_between_batches), table);
}

void ams_put_anova_errors(const char *target, const LinearFit *fit, ams_table *table) {
    const Squares none = {0};
    Squares lack = ams_lack_of_fit(fit);
    TermTest total = plain_test(fit->plain.total, none);
    total.adjusted = (Squares){0, NAN};
    const struct {
        bool is_shown;
        const char *name;
        TermTest test;
        const char *error;
    } rows[] = {
        {fit->role == BATCHES_RANDOM, "batch", plain_test(fit->between, fit->residual),
         ams_error_name(fit, false)},
        {true, "residual", plain_test(fit->residual, none), NULL},
        {lack.freedom > 0, "lack_of_fit", plain_test(lack, fit->pure_error), "pure_error"},
        {fit->pure_error.freedom > 0, "pure_error", plain_test(fit->pure_error, none), NULL},
        {true, "total", total, NULL},
    };
    for (size_t i = 0; i < AMS_LENGTH(rows); i++) {
        if (rows[i].is_shown) {
            put_source(target, fit, rows[i].name, &rows[i].test, rows[i].error, table);
        }
    }
}

/* The share of a row's noise that stays in its residual; NaN if the fit must pass through it. */
static double free_share(const Anova *anova, size_t row) {
    double share = 1 - ams_least_squares_leverage(&anova->fit, row);
    return ams_is_negligible(share, 1) ? NAN : share;
}

FitQuality ams_fit_quality(const LinearFit *fit) {
    const Anova *anova = ams_linear_summary(fit);
    double left_out_squares = 0;
    for (size_t i = 0; i < fit->cases.count; i++) {
        left_out_squares += ams_square(anova->fit.residuals[i] / free_share(anova, i));
    }
    double unbiased = ams_mean_square(anova->residual) * (double)anova->total.freedom;
    return (FitQuality){sqrt(fit->error.within), 1 - share_of_total(fit, anova->residual.ss),
                        1 - share_of_total(fit, unbiased),
                        1 - share_of_total(fit, left_out_squares)};
}

CaseResidual ams_case_residual(const LinearFit *fit, size_t i) {
    const Anova *anova = ams_linear_innermost(fit);
    double leverage = ams_least_squares_leverage(&anova->fit, i);
    if (anova->residual.ss == 0) {
        return (CaseResidual){0, NAN, leverage};
    }
    double residual = anova->fit.residuals[i];
    return (CaseResidual){residual,
                          residual / sqrt(ams_mean_square(anova->residual) * free_share(anova, i)),
                          leverage};
}

/* Where each residual would lie among normal draws, by Blom's plotting positions. */
static double *normal_scores(Arena *scratch, const double *residuals, size_t count) {
    Ranked *order = AMS_NEW(scratch, count, Ranked);
    double *scores = AMS_NEW(scratch, count, double);
    if (!order || !scores) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        order[i] = (Ranked){residuals[i], i};
    }
    ams_sort_ranked(order, count);
    for (size_t i = 0; i < count; i++) {
        scores[order[i].index] = ams_normal_quantile(((double)i + 0.625) / ((double)count + 0.25));
    }
    return scores;
}

void ams_put_residuals(Arena *scratch, const char *target, const LinearFit *fit,
                       const size_t *table_row, ams_table *table) {
    const Cases *cases = &fit->cases;
    const double *scores =
        normal_scores(scratch, ams_linear_innermost(fit)->fit.residuals, cases->count);
    for (size_t i = 0; scores && i < cases->count; i++) {
        CaseResidual left = ams_case_residual(fit, i);
        ams_table_put_text(table, target);
        ams_table_put_count(table, table_row[cases->sample[i]] + 1);
        ams_table_put_number(table, cases->y[i]);
        ams_table_put_number(table, cases->y[i] - left.residual);
        ams_table_put_number(table, left.residual);
        ams_table_put_number(table, left.standardized);
        ams_table_put_number(table, fit->residual.ss == 0 ? NAN : scores[i]);
        ams_table_put_number(table, left.leverage);
    }
}

void ams_put_variance_components(const char *target, const LinearFit *fit, ams_table *table) {
    static const char *const SOURCES[] = {"batch", "run", "residual"};
    SpecimenVariance variance = ams_specimen_variance(fit);
    const double parts[] = {variance.batch, variance.run, variance.residual};
    Moments known = ams_moments_of(parts, AMS_LENGTH(parts), 1);
    for (size_t i = 0; i < AMS_LENGTH(parts); i++) {
        if (!isnan(parts[i])) {
            ams_table_put_text(table, target);
            ams_table_put_text(table, SOURCES[i]);
            ams_table_put_number(table, parts[i]);
            ams_table_put_number(table, sqrt(parts[i]));
            ams_table_put_number(table, 100 * parts[i] / (known.mean * (double)known.count));
        }
    }
}

static const char *terms_where(Arena *scratch, const LinearFit *fit, bool is_between_batches) {
    const char **names = AMS_NEW(scratch, fit->matrix.term_count, const char *);
    size_t count = 0;
    for (size_t t = 0; names && t < fit->matrix.term_count; t++) {
        const TermTest *test = &fit->tests[t];
        if (test->adjusted.freedom > 0 && test->is_between_batches == is_between_batches) {
            names[count++] = ams_term_name(scratch, &fit->matrix, &fit->matrix.terms[t]);
        }
    }
    return ams_join(scratch, names, count);
}

void ams_warn_of_strata(Arena *scratch, const LinearFit *fit, MeansChoice choice,
                        Warnings *warnings) {
    const char *between = terms_where(scratch, fit, true);
    if (fit->role == BATCHES_USED_UP && *between) {
        ams_warn(warnings, "no_batch_freedom",
                 "there is no test of %s: the %zu batches are too few to tell that from the "
                 "scatter between batches. Print more batches at the same levels",
                 between, fit->batches.count);
    }
    if (choice == MEANS_AUTO && fit->cases.are_specimens && *terms_where(scratch, fit, false)) {
        ams_warn(warnings, "specimen_error",
                 "the terms leave no freedom between runs, so they are tested against the scatter "
                 "of specimens. If a run's specimens were printed together, the p-values are too "
                 "small: use fewer terms, or print some settings again");
    }
}
