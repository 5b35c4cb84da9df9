#include "decide/search.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 12, PARENTS = 40, ATTEMPTS_PER_SAMPLE = 20 };

/* The step of the first refining round, and of the last, as shares of a range. */
static const double FIRST_REACH = 0.3;
static const double LAST_REACH = 0.005;

typedef struct {
    const ams_model *model;
    const Quest *quest;
    Candidates *found;
    size_t predicted;   /* of those found */
    size_t unsupported; /* refused only because the data cannot vouch for them */
    bool *wanted;       /* the targets that the goals name */
    Random random;
} Search;

/* Where the next setting is tried out. */
static double *next_slot(const Search *search) {
    return search->found->x + search->found->count * search->model->space.count;
}

static void keep_if_allowed(Search *search) {
    const Domain *domain = &search->quest->domain;
    if (ams_constraints_hold(&domain->constraints, next_slot(search))) {
        bool is_supported = ams_domain_is_supported(domain, next_slot(search));
        search->found->count += is_supported;
        search->unsupported += !is_supported;
    }
}

static ams_status predict_new(Job *job, Search *search) {
    Candidates *found = search->found;
    size_t first = search->predicted;
    search->predicted = found->count;
    Predicted out = {found->y + first * search->model->samples.targets, NULL};
    return ams_surrogate_predict(job, &search->model->surrogate,
                                 found->x + first * search->model->space.count,
                                 found->count - first, search->wanted, &out);
}

static ams_status enumerate(Job *job, Search *search) {
    size_t size = (size_t)ams_domain_size(&search->quest->domain);
    for (size_t index = 0; index < size; index++) {
        ams_domain_point(&search->quest->domain, index, next_slot(search));
        keep_if_allowed(search);
        AMS_TRY(ams_job_poll(job));
    }
    return AMS_OK;
}

/* Tested settings come first: they keep to every dependence, however narrow. */
static ams_status sample(Job *job, Search *search, size_t wanted) {
    const Samples *tested = &search->model->samples;
    const Domain *domain = &search->quest->domain;
    for (size_t i = 0; i < tested->rows && 2 * search->found->count < wanted; i++) {
        memcpy(next_slot(search), tested->x + i * tested->factors,
               tested->factors * sizeof(double));
        if (ams_domain_spans(domain, next_slot(search))) {
            keep_if_allowed(search);
        }
    }
    for (size_t tries = 0; search->found->count < wanted && tries < wanted * ATTEMPTS_PER_SAMPLE;
         tries++) {
        ams_domain_sample(domain, &search->random, next_slot(search));
        keep_if_allowed(search);
        AMS_TRY(ams_job_poll(job));
    }
    return AMS_OK;
}

static ams_status refine(Job *job, Search *search, double reach, size_t tries) {
    const Quest *quest = search->quest;
    size_t factors = search->model->space.count;
    Arena mark = job->scratch;
    Ranking best;
    AMS_TRY(ams_rank(job, &search->model->surrogate, &quest->goals, search->found, &best));
    bool is_front = best.meets_limits && quest->goals.objective_count > 1;
    size_t parents = is_front ? best.count : ams_min_size(best.count, PARENTS);
    for (size_t i = 0; i < tries; i++) {
        size_t parent = best.order[ams_random_below(&search->random, parents)];
        const double *start = search->found->x + parent * factors;
        memcpy(next_slot(search), start, factors * sizeof *start);
        ams_domain_nudge(&quest->domain, reach, &search->random, next_slot(search));
        if (memcmp(next_slot(search), start, factors * sizeof *start) != 0) {
            keep_if_allowed(search);
        }
    }
    ams_arena_rewind(&job->scratch, mark);
    return predict_new(job, search);
}

static ams_status refuse_empty(Job *job, const Search *search) {
    if (search->unsupported > 0) {
        return AMS_FAIL(
            job, AMS_ERROR_DATA,
            "every allowed setting is a combination that the data cannot support; widen "
            "the space or the constraints, or turn on option 'extrapolate'");
    }
    bool is_narrowed = search->quest->domain.axis_count < search->model->space.count;
    return AMS_FAIL(
        job, AMS_ERROR_DATA, "no setting %s keeps to option 'constraints'; loosen them%s",
        ams_quest_is_exhaustive(search->quest) ? "in the space" : "that was sampled",
        is_narrowed ? ", or allow untested combinations with option 'extrapolate'" : "");
}

static ams_status start(Job *job, Search *search) {
    const Quest *quest = search->quest;
    const Samples *samples = &search->model->samples;
    size_t room = (size_t)fmin(ams_domain_size(&quest->domain), (double)quest->budget) + 1;
    *search->found = (Candidates){AMS_NEW(&job->scratch, room * samples->factors, double),
                                  AMS_NEW(&job->scratch, room * samples->targets, double), 0};
    search->wanted = AMS_NEW(&job->scratch, samples->targets, bool);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t t = 0; t < samples->targets; t++) {
        search->wanted[t] = ams_goals_name(&quest->goals, t);
    }
    return AMS_OK;
}

ams_status ams_search(Job *job, const ams_model *model, const Quest *quest,
                      Candidates *candidates) {
    Search search = {.model = model,
                     .quest = quest,
                     .found = candidates,
                     .random = ams_random_stream(quest->seed, 0)};
    bool is_exhaustive = ams_quest_is_exhaustive(quest);
    size_t first_sample = quest->budget / 3;
    AMS_TRY(start(job, &search));
    ams_job_stage(job, "searching");
    AMS_TRY(is_exhaustive ? enumerate(job, &search) : sample(job, &search, first_sample));
    if (candidates->count == 0) {
        return refuse_empty(job, &search);
    }
    ams_job_step(job, 0, is_exhaustive ? 1 : 1.0 / 3);
    AMS_TRY(predict_new(job, &search));
    for (int round = 0; !is_exhaustive && round < ROUNDS; round++) {
        double reach = FIRST_REACH * pow(LAST_REACH / FIRST_REACH, round / (ROUNDS - 1.0));
        ams_job_step(job, (1 + 2.0 * round / ROUNDS) / 3, (1 + 2.0 * (round + 1) / ROUNDS) / 3);
        AMS_TRY(refine(job, &search, reach, (quest->budget - first_sample) / ROUNDS));
    }
    return AMS_OK;
}
