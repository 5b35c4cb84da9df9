#include "analysis/surface/fit.h"

#include "tensor/linalg.h"

#include <math.h>
#include <string.h>

static const double LARGEST_POWER = 3;
static const double LEAST_FREEDOM = 0.5; /* with less, an interval would have no end */

const OptionSpec ams_surface_fit_options[] = {
    {"terms", OPTION_TEXT,
     .help = "The terms to fit instead, as in a,b^2,a*c; the terms that they contain come too"},
    {"eliminate", OPTION_NUMBER, NULL,
     "Drops the weakest term for as long as its p exceeds this, keeping the hierarchy", .low = 0,
     .high = 1},
    {"box_cox", OPTION_TEXT, "off",
     .help = "Fits a power of the target: off, auto, or the power, with 0 for the logarithm"},
    AMS_MEANS_OPTION,
    {0},
};

ams_status ams_surface_plan(Job *job, const Config *config, const char *order_option,
                            SurfacePlan *plan) {
    const char *power = ams_config_text(config, "box_cox");
    *plan = (SurfacePlan){.order = (SurfaceOrder)ams_config_size(config, order_option),
                          .may_simplify = !ams_config_given(config, order_option),
                          .terms = ams_config_text(config, "terms"),
                          .eliminate = ams_config_number(config, "eliminate"),
                          .power = ams_same_name(power, "auto") ? NAN : 1,
                          .means = (MeansChoice)ams_config_size(config, "means")};
    if (plan->terms && !plan->may_simplify) {
        return AMS_FAIL(job, AMS_ERROR_OPTION, "give option 'terms' or option '%s', not both",
                        order_option);
    }
    if (!ams_is_one_of(power, "off|auto") &&
        !(ams_number_parse(power, &plan->power) && fabs(plan->power) <= LARGEST_POWER)) {
        return AMS_FAIL(job, AMS_ERROR_OPTION,
                        "option 'box_cox' must be off, auto, or a power from %g to %g; not '%s'",
                        -LARGEST_POWER, LARGEST_POWER, power);
    }
    return AMS_OK;
}

static ams_status refit(Job *job, MeansChoice means, SurfaceFit *surface) {
    ModelMatrix matrix;
    AMS_TRY(ams_matrix_select(&job->scratch, &surface->all_terms, surface->left_out, &matrix));
    return ams_experiment_fit(job, &surface->experiment, &matrix, means, &surface->fit);
}

static ams_status transform(Job *job, const SurfacePlan *plan, const char *name,
                            SurfaceFit *surface) {
    Cases *specimens = &surface->experiment.specimens;
    double least = ams_moments_of(specimens->y, specimens->count, 1).low;
    double power = plan->power;
    surface->profile = (PowerProfile){NAN, NAN, NAN, NAN};
    if (least > 0 && (isnan(power) || plan->wants_profile)) {
        AMS_TRY(ams_profile_powers(job, &surface->fit, &surface->profile));
    }
    if (isnan(power)) {
        power = isnan(surface->profile.rounded) ? 1 : surface->profile.rounded;
    }
    surface->polynomial.power = power;
    if (power == 1) {
        return AMS_OK;
    }
    if (least <= 0) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "option 'box_cox' needs positive values, but '%s' has %s; auto transforms "
                        "only the targets that allow it",
                        name, ams_number_readable(least).text);
    }
    for (size_t i = 0; i < specimens->count; i++) {
        specimens->y[i] = ams_box_cox(specimens->y[i], power);
    }
    return refit(job, plan->means, surface);
}

static bool may_go(const ModelMatrix *matrix, size_t t) {
    const ModelTerm *term = &matrix->terms[t];
    for (size_t other = 0; other < matrix->term_count; other++) {
        if (matrix->terms[other].count > 0 && ams_term_needs(matrix, &matrix->terms[other], term)) {
            return false;
        }
    }
    return term->count > 0 && ams_term_group(matrix, term) != GROUP_BLEND;
}

/* Of the highest p above the limit or, with no error to judge by, of the least mean square. */
static size_t weakest_term(const LinearFit *fit, double limit) {
    size_t weakest = AMS_NOT_FOUND;
    double most = fit->residual.freedom > 0 ? limit : -INFINITY;
    for (size_t t = 0; t < fit->matrix.term_count; t++) {
        const TermTest *test = &fit->tests[t];
        double weakness = fit->residual.freedom > 0 ? test->p : -ams_mean_square(test->adjusted);
        if (weakness > most && may_go(&fit->matrix, t)) {
            most = weakness;
            weakest = t;
        }
    }
    return weakest;
}

/* The cases stay those of the full model: an error made only of the weakest terms is too small. */
static ams_status eliminate(Job *job, double limit, SurfaceFit *surface) {
    MeansChoice means = surface->fit.cases.are_specimens ? MEANS_SPECIMENS : MEANS_RUNS;
    surface->eliminations = AMS_NEW(&job->scratch, surface->all_terms.term_count, Elimination);
    AMS_TRY(ams_arena_status(&job->scratch));
    Arena mark = job->scratch;
    for (size_t t; (t = weakest_term(&surface->fit, limit)) != AMS_NOT_FOUND;) {
        surface->eliminations[surface->elimination_count++] =
            (Elimination){t, surface->fit.tests[t].p};
        surface->left_out[t] = true;
        ams_arena_rewind(&job->scratch, mark);
        AMS_TRY(refit(job, means, surface));
    }
    return AMS_OK;
}

/* A new specimen has its batch's scatter, its run's, and its own in full. */
static void find_noise(const LinearFit *fit, Polynomial *polynomial) {
    const VarianceWeights both = {1, 1};
    double of_case = ams_weighted_variance(&fit->components, both);
    double averaged_out = 0;
    if (fit->specimen_scatter.freedom > 0) {
        averaged_out = ams_mean_square(fit->specimen_scatter) * (1 - fit->specimen_share);
    }
    polynomial->noise = of_case + averaged_out;
    double share = of_case / polynomial->noise;
    double error = ams_square(share) / ams_satterthwaite(&fit->components, both) +
                   ams_square(1 - share) / fmax((double)fit->specimen_scatter.freedom, 1);
    polynomial->freedom = ams_number_round(1 / error, 12);
    if (!(of_case > 0 && polynomial->freedom >= LEAST_FREEDOM && isfinite(polynomial->freedom))) {
        polynomial->freedom = 0;
        polynomial->noise = 1;
    }
}

static ams_status make_polynomial(Arena *scratch, const LinearFit *fit, Polynomial *polynomial) {
    const LeastSquares *estimator = &fit->estimator;
    size_t columns = fit->matrix.columns;
    size_t rank = estimator->q.rank;
    double *unit = AMS_NEW(scratch, estimator->columns, double);
    double *duals = AMS_NEW(scratch, columns * rank, double);
    polynomial->matrix = fit->matrix;
    polynomial->coefficients = AMS_NEW(scratch, columns, double);
    polynomial->covariance = AMS_NEW(scratch, columns * columns, double);
    AMS_TRY(ams_arena_status(scratch));
    find_noise(fit, polynomial);
    double variance = polynomial->freedom > 0 ? fit->error.within : 1;
    for (size_t a = 0; a < columns; a++) {
        size_t column = a > 0 ? a + fit->block_columns : 0;
        polynomial->coefficients[a] = ams_without_rounding(fit, estimator->coefficients[column]);
        unit[column] = 1;
        ams_least_squares_dual(estimator, unit, duals + a * rank);
        unit[column] = 0;
        for (size_t b = 0; b <= a; b++) {
            polynomial->covariance[a * columns + b] = polynomial->covariance[b * columns + a] =
                variance * ams_inner_product(duals + a * rank, duals + b * rank, rank);
        }
    }
    polynomial->coefficients[0] += fit->plain.offset;
    return AMS_OK;
}

ams_status ams_surface_fit(Job *job, const SurfacePlan *plan, const Space *space,
                           const Samples *samples, size_t target, const char *name,
                           SurfaceFit *surface) {
    *surface = (SurfaceFit){.space = space};
    AMS_TRY(ams_experiment_of(&job->scratch, space, samples, target, &surface->experiment));
    if (surface->experiment.specimens.count == 0) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "'%s' has no measurement but earlier ones", name);
    }
    AMS_TRY(ams_surface_code_factors(&job->scratch, surface));
    AMS_TRY(ams_surface_choose_terms(job, plan, surface));
    AMS_TRY(refit(job, plan->means, surface));
    AMS_TRY(transform(job, plan, name, surface));
    AMS_TRY(isnan(plan->eliminate) ? AMS_OK : eliminate(job, plan->eliminate, surface));
    return make_polynomial(&job->scratch, &surface->fit, &surface->polynomial);
}
