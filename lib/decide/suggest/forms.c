/* The evidence favours a logarithm for fitting the smallest values closely, even if it then expects
 * wild ones at the top. So the two scales are weighed by their errors in the user's units. */
#include "decide/suggest/forms.h"

#include "tensor/inverse.h"

#include <math.h>

static const double WEIGHT_POWER = 8;    /* weights go as 1 / MSE to this power */
static const double LEAST_WEIGHT = 0.02; /* a lighter scale is dropped */

/* These multiply a logarithm's MSE. The effects of print settings tend to multiply, so it has the
 * benefit of the doubt, except in search of a peak. */
static const double RANGE_HANDICAP = 0.5;
static const double PEAK_HANDICAP = 2;

/* The means that a process was fitted to: L L' times its weights. */
static void recover_means(const Process *process, double *means) {
    const Kernels *kernels = ams_kernels();
    size_t n = process->count;
    for (size_t j = 0; j < n; j++) {
        const double *column = process->factor + j * n + j;
        kernels->add_scaled(means + j, column, kernels->dot(column, process->weights + j, n - j),
                            n - j);
    }
}

/* Adds the squared errors on each setting left out (Rasmussen and Williams, Eq. 5.12). */
static ams_status add_errors(Arena *scratch, const Component *component, double *squares) {
    const Process *process = &component->process;
    size_t n = process->count;
    Arena mark = *scratch;
    double *means = AMS_NEW(scratch, n, double);
    double *inverse = AMS_COPY(scratch, process->factor, n * n, double);
    double *work = AMS_NEW(scratch, n * AMS_INVERSE_BLOCK, double);
    AMS_TRY(ams_arena_status(scratch));
    recover_means(process, means);
    ams_invert_factored(inverse, n, work);
    for (size_t i = 0; i < n; i++) {
        double left_out = means[i] - process->weights[i] / inverse[i * n + i];
        double error =
            ams_process_measure(process, means[i]) - ams_process_measure(process, left_out);
        *squares += component->weight * ams_square(error / process->target_scale.spread);
    }
    ams_arena_rewind(scratch, mark);
    return AMS_OK;
}

static ams_status fit_scale(Job *job, const Training *training, bool logarithmic, Arena *arena,
                            void **mixture) {
    const ProcessForm forms[] = {{false, logarithmic, NULL}, {true, logarithmic, NULL}};
    return ams_mixture_fit(job, training, forms, AMS_LENGTH(forms), arena, mixture);
}

static ams_status share_of_logs(Arena *scratch, const Mixture *plain, const Mixture *logs,
                                double handicap, double *share) {
    double squares[] = {1e-16, 1e-16};
    for (size_t k = 0; k < plain->count; k++) {
        AMS_TRY(add_errors(scratch, &plain->components[k], &squares[0]));
    }
    for (size_t k = 0; k < logs->count; k++) {
        AMS_TRY(add_errors(scratch, &logs->components[k], &squares[1]));
    }
    *share = 1 / (1 + pow(handicap * squares[1] / squares[0], WEIGHT_POWER));
    *share = *share > LEAST_WEIGHT && *share < 1 - LEAST_WEIGHT ? *share : *share > 0.5;
    return AMS_OK;
}

static void add_components(Mixture from, double share, Mixture *to) {
    for (size_t k = 0; share > 0 && k < from.count; k++) {
        to->components[to->count] = from.components[k];
        to->components[to->count++].weight *= share;
    }
}

static ams_status fit_scales(Job *job, const Training *training, double handicap, Arena *arena,
                             void **state) {
    void *logs = NULL;
    double share = 0;
    AMS_TRY(fit_scale(job, training, false, arena, state));
    if (!ams_process_can_take_logs(training)) {
        return AMS_OK;
    }
    Mixture *mixture = *state;
    Mixture plain = *mixture;
    AMS_TRY(fit_scale(job, training, true, arena, &logs));
    AMS_TRY(share_of_logs(&job->scratch, &plain, logs, handicap, &share));
    *mixture = (Mixture){AMS_NEW(arena, AMS_MOST_FORMS, Component), 0};
    AMS_TRY(ams_arena_status(arena));
    add_components(plain, 1 - share, mixture);
    add_components(*(Mixture *)logs, share, mixture);
    return AMS_OK;
}

static ams_status fit_range(Job *job, const Training *training, Arena *arena, void **state) {
    return fit_scales(job, training, RANGE_HANDICAP, arena, state);
}

static ams_status fit_peak(Job *job, const Training *training, Arena *arena, void **state) {
    return fit_scales(job, training, PEAK_HANDICAP, arena, state);
}

const Learner ams_range_forms = {.inputs = INPUTS_AS_GIVEN,
                                 .has_spread = true,
                                 .fit = fit_range,
                                 .predict = ams_mixture_predict};

const Learner ams_peak_forms = {
    .inputs = INPUTS_AS_GIVEN, .has_spread = true, .fit = fit_peak, .predict = ams_mixture_predict};
