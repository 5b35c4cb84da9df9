#include "models/draws.h"

#include "models/calibration.h"
#include "stats/distributions.h"
#include "stats/moments.h"

#include <math.h>

enum { PAIRS = AMS_DRAWS / 2 };

/* Scaled by the tested settings alone, a factor that has not varied yet would seem to be known. */
static ams_status widen_encoding(Arena *arena, const Posterior *posterior, const Space *space,
                                 Encoding *encoding) {
    *encoding = posterior->encoding;
    encoding->scales = AMS_COPY(arena, encoding->scales, space->count, Scale);
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < space->count; j++) {
        const Factor *factor = &space->factors[j];
        if (factor->type != FACTOR_CATEGORY && encoding->scales[j].spread == 0) {
            encoding->scales[j].spread = factor->high - factor->low;
        }
    }
    return AMS_OK;
}

ams_status ams_lookahead_start(Job *job, const Surrogate *surrogate, size_t target,
                               const Space *space, size_t most_runs, Lookahead *ahead) {
    const Posterior *posterior = &surrogate->posteriors[target];
    AMS_TRY(widen_encoding(&job->scratch, posterior, space, &ahead->encoding));
    if (posterior->process) {
        ahead->process = *posterior->process;
    } else {
        Samples measured;
        AMS_TRY(ams_samples_of_targets(&job->scratch, surrogate->samples, target, 1, &measured));
        AMS_TRY(ams_stand_in_process(&job->scratch, &measured, posterior, &ahead->process));
    }
    ams_status status = ams_error_process_factorise(&job->scratch, &posterior->encoding.shape,
                                                    most_runs, &ahead->process);
    return status == AMS_ERROR_NUMERIC
               ? AMS_FAIL(job, status, "the model's errors cannot be drawn; try another kind")
               : status;
}

static ams_status add_run(Job *job, Lookahead *ahead, const double *setting, double noise) {
    Arena mark = job->scratch;
    const double *x = ams_encode(&job->scratch, &ahead->encoding, setting, 1);
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(ams_error_process_add(&job->scratch, &ahead->process, x, noise));
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}

ams_status ams_lookahead_expect(Job *job, Lookahead *ahead, const double *setting) {
    return add_run(job, ahead, setting, ams_error_process_noise(&ahead->process));
}

static ams_status project(Job *job, const Lookahead *ahead, const double *settings, size_t count,
                          Projection *projection) {
    projection->x = ams_encode(&job->scratch, &ahead->encoding, settings, count);
    AMS_TRY(ams_arena_status(&job->scratch));
    return ams_error_process_project(&job->scratch, &ahead->process, projection->x, count,
                                     &projection->loadings);
}

ams_status ams_lookahead_references(Job *job, const Lookahead *ahead, const double *settings,
                                    size_t count, Projection *references) {
    const ErrorProcess *process = &ahead->process;
    const Shape *shape = process->kernel.shape;
    Composite *kernel = &references->kernel;
    CompositeWork work;
    AMS_TRY(project(job, ahead, settings, count, references));
    AMS_TRY(ams_composite_work(&job->scratch, shape, 0, &work));
    AMS_TRY(ams_composite_make(&job->scratch, shape, process->x, process->count, count, kernel));
    ams_composite_set(kernel, process->parameters); /* the tested points fix its standardising */
    for (kernel->count = 0; kernel->count < count;) {
        ams_composite_visit(kernel, references->x + kernel->count * shape->inputs, &work);
        ams_composite_append(kernel, &work);
    }
    return AMS_OK;
}

/* Measuring x lowers the variance at r by cov(x, r)² / (var(x) + noise), whatever the result. */
ams_status ams_lookahead_add_gains(Job *job, const Lookahead *ahead, const Projection *references,
                                   const double *settings, size_t count, double *sums) {
    Arena mark = job->scratch;
    const Composite *kernel = &references->kernel;
    size_t stride = ams_composite_stride(kernel->count);
    Submatrix covariances = {AMS_NEW(&job->scratch, count * stride, double), kernel->count, count,
                             stride};
    Projection runs;
    CompositeWork work;
    AMS_TRY(ams_composite_work(&job->scratch, kernel->shape, kernel->count, &work));
    AMS_TRY(project(job, ahead, settings, count, &runs));
    for (size_t i = 0; i < count; i++) {
        ams_composite_visit(kernel, runs.x + i * kernel->shape->inputs, &work);
        ams_composite_row(kernel, &work, covariances.values + i * stride);
    }
    ams_subtract_inner_products(references->loadings.loadings, runs.loadings.loadings, covariances);
    double noise = ams_error_process_noise(&ahead->process);
    for (size_t i = 0; i < count; i++) {
        const double *column = covariances.values + i * stride;
        sums[i] += ams_kernels()->dot(column, column, kernel->count) /
                   (runs.loadings.variances[i] + noise);
    }
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}

static size_t pinned_count(const Draws *draws) {
    return draws->ahead.process.kernel.count - draws->ahead.process.count;
}

/* One normal from each of AMS_DRAWS equal slices, in opposite pairs: far steadier than chance. */
static void deal_normals(Draws *draws) {
    double *normals = draws->normals + pinned_count(draws) * AMS_DRAWS;
    size_t order[PAIRS];
    ams_random_order(&draws->random, order, PAIRS);
    for (size_t pair = 0; pair < PAIRS; pair++) {
        double normal = ams_normal_quantile(((double)order[pair] + 0.5) / AMS_DRAWS);
        size_t lower = ams_random_below(&draws->random, 2);
        normals[2 * pair + lower] = normal;
        normals[2 * pair + 1 - lower] = -normal;
    }
}

/* The root mean square, drawn towards the 1 that the spread claims, as if by a few more scores. */
static double typical_score(const Posterior *posterior) {
    const double claimed = 3;
    double squares =
        ams_kernels()->dot(posterior->scores, posterior->scores, posterior->score_count);
    return sqrt((squares + claimed) / ((double)posterior->score_count + claimed));
}

ams_status ams_draws_start(Job *job, const Surrogate *surrogate, size_t target, const Space *space,
                           size_t most_pinned, Random random, Draws *draws) {
    *draws = (Draws){
        surrogate, target, .typical_score = typical_score(&surrogate->posteriors[target]),
        .normals = AMS_NEW(&job->scratch, (most_pinned + 1) * AMS_DRAWS, double), .random = random};
    AMS_TRY(ams_lookahead_start(job, surrogate, target, space, most_pinned, &draws->ahead));
    deal_normals(draws);
    return AMS_OK;
}

/* Each pinned setting's normal times its loading, plus what is left to chance; all scaled so that a
 * specimen has the variance of the marginal. */
static void draw_at(const Draws *draws, const double *pinned_loadings, double variance,
                    Drawn *drawn) {
    const Kernels *kernels = ams_kernels();
    const Marginal *marginal = &drawn->marginal;
    size_t pinned = pinned_count(draws);
    double noise = ams_error_process_noise(&draws->ahead.process);
    double whole = variance + kernels->dot(pinned_loadings, pinned_loadings, pinned) + noise;
    double gain = hypot(draws->typical_score * marginal->spread, marginal->doubt) / sqrt(whole);
    drawn->noise_share = sqrt(noise / whole);
    for (size_t s = 0; s < AMS_DRAWS; s++) {
        drawn->latents[s] = marginal->center;
    }
    for (size_t k = 0; k <= pinned; k++) {
        double loading = k < pinned ? pinned_loadings[k] : sqrt(variance);
        kernels->add_scaled(drawn->latents, draws->normals + k * AMS_DRAWS, gain * loading,
                            AMS_DRAWS);
    }
}

ams_status ams_draws_at(Job *job, const Draws *draws, const double *settings, size_t count,
                        Drawn *drawn) {
    Arena mark = job->scratch;
    size_t targets = draws->surrogate->targets;
    bool *wanted = AMS_NEW(&job->scratch, targets, bool);
    Marginal *marginals = NULL;
    Projection projection;
    AMS_TRY(project(job, &draws->ahead, settings, count, &projection));
    wanted[draws->target] = true;
    AMS_TRY(ams_marginals_at(job, draws->surrogate, settings, count, wanted, &marginals));
    const Submatrix *loadings = &projection.loadings.loadings;
    for (size_t i = 0; i < count; i++) {
        drawn[i].marginal = marginals[i * targets + draws->target];
        draw_at(draws, loadings->values + i * loadings->stride + draws->ahead.process.count,
                projection.loadings.variances[i], &drawn[i]);
    }
    ams_arena_rewind(&job->scratch, mark);
    return AMS_OK;
}

void ams_drawn_values(const Drawn *drawn, Quantile quantile, double *values) {
    const Posterior *posterior = drawn->marginal.posterior;
    double score =
        isnan(quantile.score) ? quantile.normal : copysign(quantile.score, quantile.normal);
    double shift = score * drawn->marginal.spread * drawn->noise_share;
    ams_link_values(&posterior->link, drawn->latents, shift, AMS_DRAWS, values);
    for (size_t s = 0; s < AMS_DRAWS; s++) {
        values[s] = ams_posterior_hold(posterior, values[s]);
    }
}

ams_status ams_draws_pin(Job *job, Draws *draws, const double *setting) {
    AMS_TRY(add_run(job, &draws->ahead, setting, 0));
    deal_normals(draws);
    return AMS_OK;
}
