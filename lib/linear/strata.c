#include "linear/strata.h"

#include "stats/distributions.h"
#include "tensor/linalg.h"

#include <math.h>
#include <string.h>

/* Beyond this, the work grows too long to be cancelled. */
enum { MOST_BATCHES = 1000 };

/* ---- Tests ---- */

/* Turns the basis so that its contrasts are independent both within and between batches, and gives
 * each one's weight between them. Their freedom then does not depend on the order of the levels. */
static ams_status weights_between(Job *job, const LinearFit *fit, const Basis *space, Svd *svd) {
    size_t batches = fit->batches.count;
    double *sums = AMS_NEW(&job->scratch, batches * space->rank, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t k = 0; k < space->rank; k++) {
        for (size_t b = 0; b < batches; b++) {
            sums[k * batches + b] =
                ams_inner_product(fit->batch_sums + b * space->length,
                                  space->vectors + k * space->length, space->length);
        }
    }
    return ams_svd(job, sums, batches, space->rank, svd);
}

/* Fai and Cornelius's rule: the F distribution with the mean of the contrasts' t squared. */
static double joint_freedom(const LinearFit *fit, const Svd *svd, size_t contrasts) {
    double mean = 0;
    double least = INFINITY;
    for (size_t k = 0; k < contrasts; k++) {
        double between = k < svd->rank ? ams_square(svd->s[k]) : 0;
        double freedom = ams_satterthwaite(
            &fit->error, (VarianceWeights){1 - fit->error.ratio * between, between});
        mean += freedom / (freedom - 2) / (double)contrasts;
        least = fmin(least, freedom);
    }
    return least > 2 ? ams_number_round(2 * mean / (mean - 1), 10) : least;
}

static ams_status test_by_reml(Job *job, const LinearFit *fit, size_t first, TermTest *test) {
    Basis space;
    Svd svd;
    AMS_TRY(ams_tested_space(&job->scratch, &fit->estimator, first, test->columns, &space));
    if (space.rank == 0) {
        return AMS_OK;
    }
    AMS_TRY(weights_between(job, fit, &space, &svd));
    test->f = ams_squares_along(&space, fit->estimator.effects) /
              ((double)space.rank * fit->error.within);
    test->error_freedom = joint_freedom(fit, &svd, space.rank);
    return AMS_OK;
}

ams_status ams_linear_test(Job *job, const LinearFit *fit, size_t first, size_t count,
                           TermTest *test) {
    Arena mark = job->scratch;
    AnovaTerm plain = {.first = first, .count = count};
    AMS_TRY(ams_anova_term(job, &fit->plain, &plain));
    AnovaTerm blocked = plain;
    if (fit->role != BATCHES_NONE) {
        blocked.first += fit->batches.count - 1;
        AMS_TRY(ams_anova_term(job, &fit->blocked, &blocked));
    }
    bool is_between =
        fit->role == BATCHES_ONLY_ERROR || blocked.adjusted.freedom < plain.adjusted.freedom;
    *test = (TermTest){count,
                       fit->role == BATCHES_FIXED ? blocked.sequential : plain.sequential,
                       is_between ? plain.adjusted : blocked.adjusted,
                       NAN,
                       NAN,
                       .is_between_batches = is_between};
    if (fit->role == BATCHES_RANDOM) {
        AMS_TRY(test_by_reml(job, fit, first, test));
    } else if (!(is_between && fit->role == BATCHES_USED_UP)) {
        test->f = ams_f_ratio(test->adjusted, fit->residual);
        test->error_freedom = isnan(test->f) ? NAN : (double)fit->residual.freedom;
    }
    test->p = ams_f_upper(test->f, (double)test->adjusted.freedom, test->error_freedom);
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}

const char *ams_error_name(const LinearFit *fit, bool is_between_batches) {
    if (is_between_batches) {
        return "batch";
    }
    return fit->cases.are_specimens ? "specimens" : "runs";
}

/* ---- Fitting ---- */

static ams_status find_batches(Job *job, LinearFit *fit) {
    double *numbers = AMS_NEW(&job->scratch, fit->cases.count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < fit->cases.count; i++) {
        numbers[i] = (double)fit->cases.batch[i];
    }
    AMS_TRY(ams_group_rows(&job->scratch, numbers, fit->cases.count, 1, NULL, 1, &fit->batches));
    if (fit->batches.count > MOST_BATCHES) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "there are %zu batches, and the most for an analysis of variance is %d; "
                        "check option 'batch_column'",
                        fit->batches.count, MOST_BATCHES);
    }
    return AMS_OK;
}

static ams_status fit_with_blocks(Job *job, const double *x, LinearFit *fit) {
    size_t contrasts = fit->batches.count - 1;
    size_t columns = fit->matrix.columns;
    double *wide = AMS_NEW(&job->scratch, fit->cases.count * (columns + contrasts), double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < fit->cases.count; i++) {
        double *row = wide + i * (columns + contrasts);
        size_t batch = fit->batches.of_row[i];
        row[0] = 1;
        for (size_t c = 0; c < contrasts; c++) {
            row[1 + c] = (batch == c) - (batch == contrasts);
        }
        memcpy(row + 1 + contrasts, x + i * columns + 1, (columns - 1) * sizeof *x);
    }
    return ams_anova(job, wide, fit->cases.y, fit->cases.count, columns + contrasts, NULL, 0,
                     &fit->blocked);
}

static BatchRole role_of_batches(const LinearFit *fit) {
    if (fit->between.freedom == fit->batches.count - 1) {
        return BATCHES_FIXED;
    }
    if (fit->between.freedom == 0) {
        return BATCHES_USED_UP;
    }
    return fit->blocked.residual.ss > 0 ? BATCHES_RANDOM : BATCHES_ONLY_ERROR;
}

/* What is left of a batch's mean, once its rows are made independent and of equal variance. */
static double mean_kept(const LinearFit *fit, size_t batch) {
    return 1 / sqrt(1 + fit->error.ratio * (double)fit->batches.size[batch]);
}

static void whiten(const LinearFit *fit, double *values, size_t stride, double *totals) {
    const Groups *batches = &fit->batches;
    memset(totals, 0, batches->count * sizeof *totals);
    for (size_t i = 0; i < fit->cases.count; i++) {
        totals[batches->of_row[i]] += values[i * stride];
    }
    for (size_t i = 0; i < fit->cases.count; i++) {
        size_t batch = batches->of_row[i];
        values[i * stride] -=
            (1 - mean_kept(fit, batch)) * totals[batch] / (double)batches->size[batch];
    }
}

/* Generalised least squares. It overwrites `x`. */
static ams_status fit_random_batches(Job *job, double *x, LinearFit *fit) {
    size_t columns = fit->matrix.columns;
    double *y = AMS_NEW(&job->scratch, fit->cases.count, double);
    double *totals = AMS_NEW(&job->scratch, fit->batches.count, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    fit->error = fit->components;
    for (size_t i = 0; i < fit->cases.count; i++) {
        y[i] = fit->cases.y[i] - fit->plain.offset;
    }
    whiten(fit, y, 1, totals);
    for (size_t c = 0; c < columns; c++) {
        whiten(fit, x + c, columns, totals);
    }
    AMS_TRY(ams_least_squares(job, x, y, fit->cases.count, columns, &fit->estimator));
    size_t rank = fit->estimator.q.rank;
    fit->batch_sums = ams_batch_sums(&job->scratch, &fit->estimator, &fit->batches);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t cell = 0; cell < fit->batches.count * rank; cell++) {
        fit->batch_sums[cell] *= mean_kept(fit, cell / rank);
    }
    return AMS_OK;
}

static ams_status fit_strata(Job *job, LinearFit *fit) {
    const Cases *cases = &fit->cases;
    double *x = ams_matrix_rows(&job->scratch, &fit->matrix, cases->x, cases->count);
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(ams_anova(job, x, cases->y, cases->count, fit->matrix.columns, NULL, 0, &fit->plain));
    fit->blocked = fit->plain;
    if (fit->batches.count > 1) {
        AMS_TRY(fit_with_blocks(job, x, fit));
        Squares all = fit->plain.residual;
        Squares within = fit->blocked.residual;
        fit->between = (Squares){all.freedom - ams_min_size(within.freedom, all.freedom),
                                 fmax(all.ss - within.ss, 0)};
        fit->role = role_of_batches(fit);
    }
    fit->residual = ams_linear_innermost(fit)->residual;
    fit->components = fit->error = ams_single_variance(fit->residual);
    fit->estimator = ams_linear_summary(fit)->fit;
    fit->block_columns = fit->estimator.columns - fit->matrix.columns;
    if (fit->between.freedom > 0 && fit->blocked.residual.ss > 0) {
        AMS_TRY(ams_reml(job, &fit->plain.fit, &fit->batches, fit->residual, &fit->components));
    }
    return fit->role == BATCHES_RANDOM ? fit_random_batches(job, x, fit) : AMS_OK;
}

static ams_status fit_linear(Job *job, const ModelMatrix *matrix, const Cases *cases,
                             LinearFit *fit) {
    Arena *scratch = &job->scratch;
    Groups cells;
    Cases cell_means;
    *fit = (LinearFit){.matrix = *matrix, .cases = *cases};
    AMS_TRY(find_batches(job, fit));
    AMS_TRY(fit_strata(job, fit));
    AMS_TRY(ams_cases_group(scratch, cases, &cells));
    AMS_TRY(ams_cases_average(scratch, cases, &cells, &cell_means, &fit->pure_error));
    fit->tests = AMS_NEW(scratch, matrix->term_count, TermTest);
    fit->weights = AMS_NEW(scratch, fit->blocked.fit.columns, double);
    fit->work = AMS_NEW(scratch, fit->blocked.fit.columns, double);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t t = 0; t < matrix->term_count; t++) {
        const ModelTerm *term = &matrix->terms[t];
        AMS_TRY(ams_linear_test(job, fit, term->first, term->count, &fit->tests[t]));
    }
    return AMS_OK;
}

ams_status ams_experiment_fit(Job *job, const Experiment *experiment, const ModelMatrix *matrix,
                              MeansChoice choice, LinearFit *fit) {
    const Cases *specimens = &experiment->specimens;
    const Groups *runs = &experiment->runs;
    if (choice == MEANS_SPECIMENS || !specimens->are_specimens) {
        return fit_linear(job, matrix, specimens, fit);
    }
    Arena mark = job->scratch;
    Cases means;
    Squares scatter;
    AMS_TRY(ams_cases_average(&job->scratch, specimens, runs, &means, &scatter));
    AMS_TRY(fit_linear(job, matrix, &means, fit));
    if (choice == MEANS_AUTO && fit->blocked.residual.freedom == 0) {
        ams_arena_rewind(&job->scratch, mark);
        return fit_linear(job, matrix, specimens, fit);
    }
    fit->specimen_scatter = scatter;
    for (size_t run = 0; run < runs->count; run++) {
        fit->specimen_share += 1 / (double)(runs->size[run] * runs->count);
    }
    return AMS_OK;
}
