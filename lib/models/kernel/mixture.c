#include "models/kernel/mixture.h"

#include "base/parallel.h"

#include <math.h>

/* A form with less weight than this is not worth its time in every prediction. */
static const double LEAST_WEIGHT = 0.02;

typedef struct {
    const Training *training;
    const ProcessForm *forms;
    Arena arenas[AMS_MOST_FORMS];
    Process processes[AMS_MOST_FORMS];
    Predicted left_out[AMS_MOST_FORMS];
} Candidates;

const char *ams_form_name(ProcessForm form) {
    static const char *const NAMES[2][2] = {{"gp", "gp of the log"},
                                            {"additive gp", "additive gp of the log"}};
    return NAMES[form.additive][form.logarithmic];
}

static ams_status fit_form(Job *job, size_t k, void *shared) {
    Candidates *candidates = shared;
    return ams_process_fit(job, candidates->training, candidates->forms[k], &candidates->arenas[k],
                           &candidates->processes[k], &candidates->left_out[k]);
}

/* In proportion to exp(-loss / 2): softer than the posterior, which trusts a form's assumptions
 * too much. */
static void weigh(const Process *processes, size_t count, double *weights) {
    double least_loss = INFINITY;
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        least_loss = fmin(least_loss, processes[k].loss);
    }
    for (size_t k = 0; k < count; k++) {
        weights[k] = exp((least_loss - processes[k].loss) / 2);
        weights[k] = weights[k] >= LEAST_WEIGHT ? weights[k] : 0;
        total += weights[k];
    }
    for (size_t k = 0; k < count; k++) {
        weights[k] /= total;
    }
}

static void add_weighted(double weight, const Predicted *part, size_t rows, const Predicted *sum) {
    for (size_t i = 0; i < rows; i++) {
        sum->y[i] += weight * part->y[i];
        if (sum->spread) {
            sum->spread[i] += weight * part->spread[i];
        }
    }
}

static void clear(const Predicted *sum, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        sum->y[i] = 0;
        if (sum->spread) {
            sum->spread[i] = 0;
        }
    }
}

static void keep_weighty(Candidates *candidates, size_t count, Arena *arena, Mixture *mixture,
                         const Predicted *left_out) {
    size_t rows = candidates->training->samples.rows;
    double weights[AMS_MOST_FORMS] = {0};
    weigh(candidates->processes, count, weights);
    clear(left_out, rows);
    for (size_t k = 0; k < count; k++) {
        if (weights[k] > 0) {
            mixture->components[mixture->count++] =
                (Component){weights[k], candidates->processes[k]};
            add_weighted(weights[k], &candidates->left_out[k], rows, left_out);
            ams_arena_adopt(arena, &candidates->arenas[k]);
        }
    }
}

ams_status ams_mixture_fit(Job *job, const Training *training, const ProcessForm *forms,
                           size_t form_count, Arena *arena, Mixture *mixture,
                           const Predicted *left_out) {
    size_t rows = training->samples.rows;
    Candidates candidates = {.training = training, .forms = forms};
    *mixture = (Mixture){AMS_NEW(arena, form_count, Component), 0};
    for (size_t k = 0; k < form_count; k++) {
        candidates.left_out[k] =
            (Predicted){AMS_NEW(&job->scratch, rows, double), AMS_NEW(&job->scratch, rows, double)};
    }
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(&job->scratch));
    ams_status status = ams_parallel(job, form_count, fit_form, &candidates);
    if (status == AMS_OK) {
        keep_weighty(&candidates, form_count, arena, mixture, left_out);
    }
    for (size_t k = 0; k < form_count; k++) {
        ams_arena_free(&candidates.arenas[k]);
    }
    return status;
}

ams_status ams_mixture_predict(Job *job, const void *state, const double *x, size_t rows,
                               const Predicted *predicted) {
    const Mixture *mixture = state;
    Predicted part = {AMS_NEW(&job->scratch, rows, double),
                      predicted->spread ? AMS_NEW(&job->scratch, rows, double) : NULL};
    AMS_TRY(ams_arena_status(&job->scratch));
    clear(predicted, rows);
    for (size_t k = 0; k < mixture->count; k++) {
        const Component *component = &mixture->components[k];
        AMS_TRY(ams_process_predict(job, &component->process, x, rows, &part));
        add_weighted(component->weight, &part, rows, predicted);
    }
    return AMS_OK;
}

void ams_mixture_archive(Archive archive, const Shape *shape, void **state) {
    Mixture *mixture = ams_archive_state(archive, state, sizeof *mixture);
    if (!mixture) {
        return;
    }
    AMS_ARCHIVE_LIST(archive, "processes", mixture->components, mixture->count);
    ams_archive_require(archive, mixture->count > 0 && mixture->count <= AMS_MOST_FORMS,
                        "processes");
    for (size_t k = 0; k < mixture->count && ams_archive_ok(archive); k++) {
        Archive item = ams_archive_item(archive, "processes", k);
        ams_archive_number(item, "weight", &mixture->components[k].weight);
        ams_process_archive(item, shape, &mixture->components[k].process);
    }
}
