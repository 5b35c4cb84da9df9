#include "decide/suggest/suggest.h"

#include "decide/suggest/batch.h"

/* Below this chance of any run meeting the limits, the user is told. */
static const double UNLIKELY = 0.05;

static const OptionSpec OPTIONS[] = {
    {"goals", OPTION_TEXT, .help = AMS_GOALS_HELP ". Without any, the runs are to learn the space"},
    {"batch", OPTION_INTEGER, "5", "How many runs to suggest", .low = 1, .high = 1000},
    {"space", OPTION_TABLE, .help = "The values to choose from; by default, the dataset's"},
    {"candidates", OPTION_TABLE, .help = "The runs to choose from, one in each row"},
    {"constraints", OPTION_TEXT, .help = AMS_CONSTRAINTS_HELP},
    {"pending", OPTION_TABLE, .help = "Runs that are under way, and have no result yet"},
    {"failed", OPTION_TABLE, .help = "Runs that could not be printed; those like them are avoided"},
    {"extrapolate", OPTION_SWITCH,
     .help = "Also try new combinations of factors that were only varied together; by default, on "
             "only with a space"},
    {"specimens", OPTION_INTEGER, "1", "Specimens to print of each run", .low = 1, .high = 100},
    {"prefix", OPTION_TEXT, "S", .help = "What each specimen's name starts with"},
    {0},
};

const Action ams_suggest_action = {"suggest", "Chooses the runs to print next",
                                   AMS_OPTION_TABLES(OPTIONS), NULL};

static ams_status check_data(Job *job, const Campaign *campaign) {
    const ams_dataset *dataset = campaign->dataset;
    for (size_t t = 0; t < dataset->samples.targets; t++) {
        size_t settings = ams_samples_replication(&job->scratch, &dataset->samples, t).settings;
        if (ams_campaign_concerns(campaign, t) && settings < AMS_FEWEST_SETTINGS_TO_FIT) {
            return AMS_FAIL(job, AMS_ERROR_DATA,
                            "'%s' has results for %zu setting%s, and a suggestion needs %d; plan "
                            "the first runs with 'design'",
                            dataset->target_names[t], settings, ams_plural(settings),
                            AMS_FEWEST_SETTINGS_TO_FIT);
        }
    }
    return AMS_OK;
}

/* Goals give no direction while all their targets are constant. */
static bool has_direction(const Campaign *campaign, const Beliefs *beliefs) {
    for (size_t t = 0; t < campaign->dataset->samples.targets; t++) {
        if (ams_goals_name(&campaign->goals, t) && beliefs->targets[t].scales[0].spread > 0) {
            return true;
        }
    }
    return false;
}

static ams_status choose(Job *job, Pool *pool, Beliefs *beliefs, Batch *batch) {
    const Campaign *campaign = pool->campaign;
    ams_job_stage(job, "modelling the runs");
    AMS_TRY(ams_beliefs_fit(job, pool, beliefs));
    ams_job_stage(job, "choosing runs");
    ams_job_step(job, 0, 0);
    if (has_direction(campaign, beliefs)) {
        AMS_TRY(ams_batch_improve(job, pool, beliefs, batch));
    }
    bool is_done = batch->runs.count == ams_min_size(campaign->batch, pool->settings.count);
    return is_done ? AMS_OK : ams_batch_learn(job, pool, beliefs, batch);
}

static void warn_of_supply(const Pool *pool, size_t found, Warnings *warnings) {
    const Campaign *campaign = pool->campaign;
    bool is_held = campaign->domain.dependences.count > 0;
    const char *cure = campaign->tables.candidates ? "add to option 'candidates'"
                       : is_held ? "widen option 'space', or turn on option 'extrapolate'"
                                 : "widen option 'space'";
    const char *others = pool->is_sampled ? "that a search found" : "that is allowed";
    if (found == 0) {
        ams_warn(warnings, "no_runs_left",
                 "no run is left to suggest: every setting %s is tested, pending or failed. For "
                 "more, %s",
                 others, cure);
    } else if (found < campaign->batch) {
        ams_warn(warnings, "few_runs_left",
                 "only %zu of the %zu runs could be suggested: every other setting %s is tested, "
                 "pending or failed. For more, %s",
                 found, campaign->batch, others, cure);
    } else if (is_held) {
        ams_warn(warnings, "dependences_kept",
                 "the new runs keep to the dependences between factors, so they cannot tell those "
                 "effects apart; to break them, turn on option 'extrapolate'");
    }
}

static void warn_of_prospects(const Campaign *campaign, const Batch *batch, Warnings *warnings) {
    if (batch->runs.count == 0 || ams_goals_count(&campaign->goals) == 0) {
        return;
    }
    double chance = 0;
    double gain = 0;
    for (size_t run = 0; run < batch->runs.count; run++) {
        chance = fmax(chance, batch->reasons[run].chance_in_limits);
        gain = fmax(gain, batch->reasons[run].chance_to_improve);
    }
    if (campaign->goals.limit_count > 0 && chance < UNLIKELY) {
        ams_warn(warnings, "limits_unlikely",
                 "none of the new runs is likely to meet the limits in option 'goals'; they are "
                 "those that may come nearest");
    } else if (gain == 0) {
        ams_warn(warnings, "no_gain_expected",
                 "no new run is expected to do better on option 'goals' than the runs so far; "
                 "confirm the best of those, or widen the choice");
    }
}

static ams_status plan(Job *job, Campaign *campaign, const Layout *layout, ams_result *result) {
    size_t factors = campaign->domain.space.count;
    Batch batch = {{AMS_NEW(&job->scratch, campaign->batch * factors, double), 0},
                   AMS_NEW(&job->scratch, campaign->batch, Reason)};
    Pool pool;
    Beliefs beliefs = {0};
    AMS_TRY(check_data(job, campaign));
    AMS_TRY(ams_domain_lay_out(job, &campaign->dataset->samples, &campaign->domain));
    AMS_TRY(ams_campaign_list_runs(job, campaign, &result->warnings));
    AMS_TRY(ams_pool_make(job, campaign, &pool));
    if (pool.settings.count > 0) {
        AMS_TRY(choose(job, &pool, &beliefs, &batch));
    }
    warn_of_supply(&pool, batch.runs.count, &result->warnings);
    warn_of_prospects(campaign, &batch, &result->warnings);
    return ams_batch_describe(job, campaign, &beliefs, &batch, layout, result);
}

ams_status ams_suggest_next_runs(Job *job, const ams_dataset *dataset, const Quest *quest,
                                 size_t batch, ams_result *result) {
    Campaign campaign = {.dataset = dataset,
                         .goals = quest->goals,
                         .domain = {.space = quest->domain.space,
                                    .constraints = quest->domain.constraints,
                                    .dependences = quest->domain.dependences},
                         .batch = batch,
                         .seed = quest->seed};
    ams_status status =
        plan(job, &campaign, &(Layout){"next_runs", "next_reasons", "S", 1}, result);
    if (status == AMS_OK || status == AMS_ERROR_MEMORY || status == AMS_ERROR_CANCELLED) {
        return status;
    }
    ams_warn(&result->warnings, "no_suggestion", "no next runs were suggested: %s", job->message);
    return AMS_OK;
}

static ams_status suggest(Job *job, const ams_dataset *dataset, const ams_options *options,
                          ams_result *result) {
    Config config;
    AMS_TRY(ams_config_resolve(job, &ams_suggest_action, NULL, options, &config));
    Campaign campaign = {.dataset = dataset, .batch = ams_config_size(&config, "batch")};
    Layout layout = {"runs", "reasons", ams_config_text(&config, "prefix"),
                     ams_config_size(&config, "specimens")};
    ams_warnings_add_all(&result->warnings, &dataset->warnings);
    AMS_TRY(ams_campaign_read(job, &config, &campaign, &result->warnings));
    return plan(job, &campaign, &layout, result);
}

ams_status ams_suggest(ams_context *ctx, const ams_dataset *dataset, const ams_options *options,
                       ams_result **result) {
    ams_clear_output(result);
    Job job;
    AMS_TRY(AMS_BEGIN(&job, ctx, dataset, result));
    ams_result *made = ams_result_create();
    return ams_result_deliver(&job, made ? suggest(&job, dataset, options, made) : AMS_ERROR_MEMORY,
                              made, result);
}
