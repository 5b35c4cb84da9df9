/* The default model: Gaussian processes, extra trees and boosted trees, blended by their errors on
 * settings left out. Blending beats picking the best, whose lead on so few rows is mostly luck. */
#include "base/parallel.h"
#include "data/splits.h"
#include "models/kernel/mixture.h"
#include "models/tree/ensembles.h"

#include <math.h>

enum { PROCESSES, EXTRA_TREES, BOOSTED_TREES, MEMBER_COUNT };
enum { INNER_FOLDS = 5, TASKS_PER_TREE_MEMBER = 1 + INNER_FOLDS };

/* Leaves grow with the data past this many rows, which bounds the size of a tree. */
enum { MOST_LEAVES = 1000 };

/* A member with less weight than this is dropped. */
static const double LEAST_WEIGHT = 0.01;

static const struct {
    const char *name;
    ams_status (*predict)(Job *, const void *, const double *, size_t, const Predicted *);
    void (*archive)(Archive, const Shape *, void **);
} MEMBERS[MEMBER_COUNT] = {
    {"processes", ams_mixture_predict, ams_mixture_archive},
    {"extra_trees", ams_trees_predict, ams_trees_archive},
    {"gbr", ams_trees_predict, ams_trees_archive},
};

/* The processes are kept whatever their weight, since the intervals need their spread. */
typedef struct {
    double weights[MEMBER_COUNT];
    void *states[MEMBER_COUNT];
} Blend;

typedef struct {
    const Training *training;
    const size_t *fold_of_row;
    Predicted left_out[MEMBER_COUNT];
    Arena arenas[MEMBER_COUNT];
    Blend *blend;
} Fitting;

static ams_status fit_trees(Job *job, const Training *training, const Samples *samples,
                            size_t member, bool is_inner, Arena *arena, void **trees) {
    double min_leaf = ceil((double)samples->rows / MOST_LEAVES);
    TreePlan plan = {.growth = {.min_leaf = min_leaf, .min_split = 2, .factor_share = 1},
                     .seed = ams_random_seed(training->seed, member)};
    if (member == EXTRA_TREES) {
        plan.trees = is_inner ? 25 : 100; /* a few are enough to judge it by */
        plan.growth.random_cuts = true;
        return ams_trees_average(job, training->shape, samples, &plan, arena, trees);
    }
    plan.trees = 200;
    plan.growth.depth = 3;
    plan.learning_rate = 0.05;
    plan.subsample = 0.7;
    return ams_trees_boost(job, training->shape, samples, &plan, arena, trees);
}

static ams_status predict_fold(Job *job, const Fitting *fitting, size_t member, size_t fold) {
    Arena *scratch = &job->scratch;
    const Samples *all = &fitting->training->samples;
    Split split;
    Samples samples;
    AMS_TRY(ams_split_at(scratch, fitting->fold_of_row, all->rows, fold, &split));
    if (split.test_count == 0 || split.train_count == 0) {
        return AMS_OK;
    }
    void *trees = NULL;
    Predicted predicted = {AMS_NEW(scratch, split.test_count, double), NULL};
    const double *x = ams_gather_rows(scratch, all->x, all->factors, split.test, split.test_count);
    AMS_TRY(ams_samples_subset(scratch, all, split.train, split.train_count, &samples));
    AMS_TRY(fit_trees(job, fitting->training, &samples, member, true, scratch, &trees));
    AMS_TRY(ams_trees_predict(job, trees, x, split.test_count, &predicted));
    for (size_t i = 0; i < split.test_count; i++) {
        fitting->left_out[member].y[split.test[i]] = predicted.y[i];
    }
    return AMS_OK;
}

static ams_status run_tree_task(Job *job, size_t task, void *shared) {
    Fitting *fitting = shared;
    size_t member = EXTRA_TREES + task / TASKS_PER_TREE_MEMBER;
    size_t step = task % TASKS_PER_TREE_MEMBER;
    if (step < INNER_FOLDS) {
        return predict_fold(job, fitting, member, step);
    }
    return fit_trees(job, fitting->training, &fitting->training->samples, member, false,
                     &fitting->arenas[member], &fitting->blend->states[member]);
}

static ams_status fit_members(Job *job, Fitting *fitting) {
    static const ProcessForm FORMS[] = {{false, false}, {true, false}, {false, true}, {true, true}};
    const Training *training = fitting->training;
    Arena *arena = &fitting->arenas[PROCESSES];
    Mixture *mixture = AMS_NEW(arena, 1, Mixture);
    AMS_TRY(ams_arena_status(arena));
    fitting->blend->states[PROCESSES] = mixture;
    AMS_TRY(ams_mixture_fit(job, training, FORMS, ams_process_can_take_logs(training) ? 4 : 2,
                            arena, mixture, &fitting->left_out[PROCESSES]));
    return ams_parallel(job, (size_t)(MEMBER_COUNT - EXTRA_TREES) * TASKS_PER_TREE_MEMBER,
                        run_tree_task, fitting);
}

static void normalise(double *weights) {
    double total = 0;
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        total += weights[m];
    }
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        weights[m] /= total;
    }
}

/* In proportion to 1 / MSE². */
static void weigh(const Fitting *fitting, double *weights) {
    const Samples *samples = &fitting->training->samples;
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        double squares = 1e-12; /* a constant target is predicted without error */
        for (size_t i = 0; i < samples->rows; i++) {
            squares += ams_square(samples->y[i] - fitting->left_out[m].y[i]);
        }
        weights[m] = 1 / ams_square(squares);
    }
    normalise(weights);
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        weights[m] = weights[m] >= LEAST_WEIGHT ? weights[m] : 0;
    }
    normalise(weights);
}

static void blend_left_out(const Fitting *fitting, const Predicted *left_out) {
    for (size_t i = 0; i < fitting->training->samples.rows; i++) {
        left_out->spread[i] = fitting->left_out[PROCESSES].spread[i];
        left_out->y[i] = 0;
        for (size_t m = 0; m < MEMBER_COUNT; m++) {
            left_out->y[i] += fitting->blend->weights[m] * fitting->left_out[m].y[i];
        }
    }
}

static bool is_kept(const Blend *blend, size_t member) {
    return member == PROCESSES || blend->weights[member] > 0;
}

static ams_status fit(Job *job, const Training *training, Arena *arena, void **state) {
    Arena *scratch = &job->scratch;
    const Samples *samples = &training->samples;
    Fitting fitting = {.training = training,
                       .fold_of_row = ams_deal_folds(scratch, samples, INNER_FOLDS,
                                                     ams_random_stream(training->seed, 0)),
                       .blend = AMS_NEW(arena, 1, Blend)};
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        fitting.left_out[m].y = AMS_NEW(scratch, samples->rows, double);
    }
    fitting.left_out[PROCESSES].spread = AMS_NEW(scratch, samples->rows, double);
    AMS_TRY(ams_arena_status(arena));
    AMS_TRY(ams_arena_status(scratch));
    ams_status status = fit_members(job, &fitting);
    weigh(&fitting, fitting.blend->weights);
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        ams_arena_adopt(is_kept(fitting.blend, m) ? arena : scratch, &fitting.arenas[m]);
    }
    if (training->left_out) {
        blend_left_out(&fitting, training->left_out);
    }
    *state = fitting.blend;
    return status;
}

static ams_status predict(Job *job, const void *state, const double *x, size_t rows,
                          const Predicted *predicted) {
    const Blend *blend = state;
    double *own = AMS_NEW(&job->scratch, rows, double);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t m = 0; m < MEMBER_COUNT; m++) {
        if (!is_kept(blend, m)) {
            continue;
        }
        Predicted member = {own, m == PROCESSES ? predicted->spread : NULL};
        AMS_TRY(MEMBERS[m].predict(job, blend->states[m], x, rows, &member));
        for (size_t i = 0; i < rows; i++) {
            predicted->y[i] = (m == PROCESSES ? 0 : predicted->y[i]) + blend->weights[m] * own[i];
        }
    }
    return AMS_OK;
}

static void archive_blend(Archive archive, const Shape *shape, void **state) {
    Blend *blend = ams_archive_state(archive, state, sizeof *blend);
    for (size_t m = 0; blend && m < MEMBER_COUNT; m++) {
        Archive member = ams_archive_object(archive, MEMBERS[m].name);
        ams_archive_number(member, "weight", &blend->weights[m]);
        if (is_kept(blend, m)) {
            MEMBERS[m].archive(member, shape, &blend->states[m]);
        }
    }
}

static void put_member(ams_table *table, const Legend *legend, const char *name, double weight) {
    if (weight > 0) {
        ams_table_put_text(table, legend->target_names[0]);
        ams_table_put_text(table, name);
        ams_table_put_number(table, weight);
    }
}

static void describe(Job *job, const void *state, const Legend *legend, ams_table *table) {
    (void)job;
    const Blend *blend = state;
    const Mixture *mixture = blend->states[PROCESSES];
    for (size_t k = 0; k < mixture->count; k++) {
        const Component *component = &mixture->components[k];
        put_member(table, legend, ams_form_name(component->process.form),
                   blend->weights[PROCESSES] * component->weight);
    }
    for (size_t m = EXTRA_TREES; m < MEMBER_COUNT; m++) {
        put_member(table, legend, MEMBERS[m].name, blend->weights[m]);
    }
}

const Learner ams_auto_learner = {
    .kind = {"auto", "The default: Gaussian processes and trees, blended by their left-out errors",
             NULL},
    .inputs = INPUTS_UNIT,
    .has_spread = true,
    .fit = fit,
    .predict = predict,
    .archive = archive_blend,
    .describe = describe,
    .table_name = "members",
    .table_title = "the models in the blend",
    .table_columns = "target member weight",
};
