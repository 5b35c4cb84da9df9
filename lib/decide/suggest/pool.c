#include "decide/suggest/pool.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 10000, SAMPLED = 3000, ATTEMPTS_PER_SAMPLE = 20, SURVEYED = 256 };

/* Runs differ by this share of some range, unless there are too many of them to keep so far apart.
 */
static const double LEAST_GAP = 0.01;

static bool is_allowed(const Domain *domain, const double *setting) {
    return ams_constraints_hold(&domain->constraints, setting) &&
           ams_domain_is_supported(domain, setting);
}

static bool are_close(const Space *space, double gap, const double *a, const double *b) {
    for (size_t j = 0; j < space->count; j++) {
        const Factor *factor = &space->factors[j];
        if (fabs(a[j] - b[j]) > (factor->levels ? 0 : gap * (factor->high - factor->low))) {
            return false;
        }
    }
    return true;
}

bool ams_pool_is_repeat(const Pool *pool, const double *setting, Settings others) {
    const Campaign *campaign = pool->campaign;
    const Space *space = &campaign->domain.space;
    double gap = fmin(LEAST_GAP, 0.25 / (double)(campaign->tried.count + campaign->batch));
    for (size_t i = 0; pool->is_sampled && i < others.count; i++) {
        if (are_close(space, gap, setting, others.x + i * space->count)) {
            return true;
        }
    }
    return false;
}

bool ams_pool_nudge(Pool *pool, double reach, double *setting) {
    const Campaign *campaign = pool->campaign;
    ams_domain_nudge(&campaign->domain, reach, &pool->random, setting);
    return is_allowed(&campaign->domain, setting) &&
           !ams_pool_is_repeat(pool, setting, campaign->tried);
}

static ams_status list_allowed(Job *job, const Campaign *campaign, Settings *found) {
    const Domain *domain = &campaign->domain;
    const ams_table *table = campaign->tables.candidates;
    size_t factors = domain->space.count;
    size_t size = table ? campaign->candidates.count : (size_t)ams_domain_size(domain);
    size_t permitted = 0;
    *found = (Settings){AMS_NEW(&job->scratch, size * factors, double), 0};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < size; i++) {
        double *setting = found->x + found->count * factors;
        if (table) {
            memcpy(setting, campaign->candidates.x + i * factors, factors * sizeof *setting);
        } else {
            ams_domain_point(domain, i, setting);
        }
        permitted += ams_constraints_hold(&domain->constraints, setting);
        found->count += is_allowed(domain, setting);
        AMS_TRY(ams_job_poll(job));
    }
    if (size > 0 && permitted == 0) {
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "no setting in %s keeps to option 'constraints'; loosen them%s",
                        table ? ams_table_source(table) : "the space",
                        domain->axis_count < factors
                            ? ", or allow untested combinations with option 'extrapolate'"
                            : "");
    }
    return AMS_OK;
}

/* The region finds what random settings would miss, such as a + b + c = 100. */
static bool sample_one(Pool *pool, double *setting) {
    const Domain *domain = &pool->campaign->domain;
    ams_domain_sample(domain, &pool->random, setting);
    if (!ams_constraints_hold(&domain->constraints, setting)) {
        ams_region_redraw(&pool->region, &pool->random, setting);
    }
    return is_allowed(domain, setting) && !ams_pool_is_repeat(pool, setting, pool->campaign->tried);
}

static ams_status sample_allowed(Job *job, Pool *pool, Settings *found) {
    const Campaign *campaign = pool->campaign;
    const Domain *domain = &campaign->domain;
    size_t wanted = SAMPLED + 2 * campaign->batch;
    AMS_TRY(
        ams_region_new(job, &domain->space, &domain->constraints, campaign->batch, &pool->region));
    *found = (Settings){AMS_NEW(&job->scratch, wanted * domain->space.count, double), 0};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t tries = 0; found->count < wanted && tries < wanted * ATTEMPTS_PER_SAMPLE; tries++) {
        found->count += sample_one(pool, found->x + found->count * domain->space.count);
        AMS_TRY(ams_job_poll(job));
    }
    return AMS_OK;
}

static ams_status take_survey(Job *job, Pool *pool) {
    size_t *order = AMS_NEW(&job->scratch, pool->settings.count, size_t);
    AMS_TRY(ams_arena_status(&job->scratch));
    ams_random_order(&pool->random, order, pool->settings.count);
    pool->survey.count = ams_min_size(pool->settings.count, SURVEYED);
    pool->survey.x = ams_gather_rows(&job->scratch, pool->settings.x,
                                     pool->campaign->domain.space.count, order, pool->survey.count);
    return ams_arena_status(&job->scratch);
}

ams_status ams_pool_make(Job *job, const Campaign *campaign, Pool *pool) {
    size_t factors = campaign->domain.space.count;
    *pool = (Pool){.campaign = campaign,
                   .is_sampled = !campaign->tables.candidates &&
                                 ams_domain_size(&campaign->domain) > MOST_LISTED,
                   .random = ams_random_stream(campaign->seed, STREAM_POOL)};
    Settings found;
    Settings all = campaign->tried;
    AMS_TRY(pool->is_sampled ? sample_allowed(job, pool, &found)
                             : list_allowed(job, campaign, &found));
    AMS_TRY(ams_settings_merge(&job->scratch, factors, found, &all));
    pool->settings =
        (Settings){all.x + campaign->tried.count * factors, all.count - campaign->tried.count};
    return take_survey(job, pool);
}
