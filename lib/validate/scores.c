/* From left-out predictions to scores, verdicts and tables. */
#include "stats/distributions.h"
#include "validate/validation.h"

#include <math.h>

static const double WEAK_BELOW_R2 = 0.5;
static const double GOOD_FROM_R2 = 0.8;
static const double NO_BETTER_BELOW_R2 = 0.05;
static const double LUCK_RISK = 0.1;

const char *ams_verdict_text(Verdict verdict) {
    static const char *const TEXTS[] = {
        "failed", "constant", "no better than the mean", "weak", "fair in ratio", "fair", "good"};
    return TEXTS[verdict];
}

/* One kind's predictions of one target in one fold. */
typedef struct {
    const Samples *samples;
    const Fold *fold;
    const Forecast *forecast;
    size_t target;
} Trial;

static Trial trial_of(const Validation *validation, size_t kind, size_t fold, size_t target) {
    return (Trial){&validation->dataset->samples, &validation->scheme.folds[fold],
                   &validation->forecasts[kind * validation->scheme.count + fold], target};
}

typedef struct {
    size_t row;
    double measured, predicted, low, high;
} Outcome;

static Outcome outcome_of(const Trial *trial, size_t i) {
    size_t targets = trial->samples->targets;
    size_t row = trial->fold->split.test[i];
    size_t at = i * targets + trial->target;
    return (Outcome){row, trial->samples->y[row * targets + trial->target], trial->forecast->y[at],
                     trial->forecast->low[at], trial->forecast->high[at]};
}

static void add_errors(const Trial *trial, Errors *errors) {
    for (size_t i = 0; i < trial->fold->split.test_count; i++) {
        Outcome outcome = outcome_of(trial, i);
        ams_errors_add(errors, outcome.measured, outcome.predicted);
    }
}

void ams_add_fold_errors(const Validation *validation, size_t kind, size_t fold, size_t target,
                         Errors *errors) {
    Trial trial = trial_of(validation, kind, fold, target);
    add_errors(&trial, errors);
}

/* A fold has too few rows for a variance of its own, so its R² is against that of all rows. */
static double fold_metric(const Trial *trial, Metric metric) {
    Errors errors = {0};
    add_errors(trial, &errors);
    if (metric != METRIC_R2) {
        return ams_errors_metric(&errors, metric);
    }
    const Samples *samples = trial->samples;
    double sd =
        ams_scale_standard(samples->y + trial->target, samples->rows, samples->targets).spread;
    return sd > 0 ? 1 - ams_errors_metric(&errors, METRIC_MSE) / (sd * sd) : NAN;
}

static double coverage_of(const Validation *validation, size_t kind, size_t target) {
    Moments inside = {0};
    for (size_t f = 0; f < validation->scheme.count; f++) {
        Trial trial = trial_of(validation, kind, f, target);
        for (size_t i = 0; i < trial.fold->split.test_count; i++) {
            Outcome outcome = outcome_of(&trial, i);
            if (!isnan(outcome.measured + outcome.low)) {
                ams_moments_add(&inside, outcome.low <= outcome.measured &&
                                             outcome.measured <= outcome.high);
            }
        }
    }
    return ams_moments_mean(&inside);
}

static double training_mean(const Trial *trial) {
    Moments seen = {0};
    for (size_t i = 0; i < trial->fold->split.train_count; i++) {
        ams_moments_add(
            &seen, trial->samples
                       ->y[trial->fold->split.train[i] * trial->samples->targets + trial->target]);
    }
    return seen.mean;
}

/* A paired t-test of the squared errors against those of the training mean. The unit is the
 * setting: neither repeats nor replicates are fresh evidence. */
static bool beats_the_mean(Job *job, const Validation *validation, size_t kind, size_t target) {
    const Samples *samples = &validation->dataset->samples;
    Moments *gains = AMS_NEW(&job->scratch, samples->settings, Moments);
    for (size_t f = 0; gains && f < validation->scheme.count; f++) {
        Trial trial = trial_of(validation, kind, f, target);
        double mean = training_mean(&trial);
        for (size_t i = 0; i < trial.fold->split.test_count; i++) {
            Outcome outcome = outcome_of(&trial, i);
            ams_moments_add(&gains[samples->setting[outcome.row]],
                            ams_square(outcome.measured - mean) -
                                ams_square(outcome.measured - outcome.predicted));
        }
    }
    Moments gain = {0};
    for (size_t s = 0; gains && s < samples->settings; s++) {
        ams_moments_add(&gain, ams_moments_mean(&gains[s]));
    }
    double t = gain.mean / ams_moments_sd(&gain) * sqrt((double)gain.count);
    return ams_t_upper(t, (double)gain.count - 1) < LUCK_RISK;
}

/* Where a target spans decades, the miss on its largest specimen can sink R², though every
 * prediction is near in ratio. NaN unless all is positive. */
static double r2_of_logs(const Validation *validation, size_t kind, size_t target) {
    Errors errors = {0};
    for (size_t f = 0; f < validation->scheme.count; f++) {
        Trial trial = trial_of(validation, kind, f, target);
        for (size_t i = 0; i < trial.fold->split.test_count; i++) {
            Outcome outcome = outcome_of(&trial, i);
            if (outcome.measured <= 0 || outcome.predicted <= 0) {
                return NAN;
            }
            ams_errors_add(&errors, log(outcome.measured), log(outcome.predicted));
        }
    }
    return ams_errors_metric(&errors, METRIC_R2);
}

static Verdict verdict_of(Job *job, const Validation *validation, size_t kind, size_t target,
                          double r2) {
    if (isnan(r2)) {
        return validation->failed[kind] ? VERDICT_FAILED : VERDICT_CONSTANT;
    }
    if (r2 >= WEAK_BELOW_R2) {
        return r2 >= GOOD_FROM_R2 ? VERDICT_GOOD : VERDICT_FAIR;
    }
    if (r2_of_logs(validation, kind, target) >= GOOD_FROM_R2) {
        return VERDICT_RELATIVE;
    }
    bool has_skill = r2 >= NO_BETTER_BELOW_R2 && beats_the_mean(job, validation, kind, target);
    return has_skill ? VERDICT_WEAK : VERDICT_NO_BETTER;
}

Score ams_score(Job *job, const Validation *validation, size_t kind, size_t target) {
    Errors pooled = {0};
    Moments by_fold[METRIC_COUNT] = {0};
    for (size_t f = 0; f < validation->scheme.count; f++) {
        Trial trial = trial_of(validation, kind, f, target);
        add_errors(&trial, &pooled);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            ams_moments_add(&by_fold[metric], fold_metric(&trial, metric));
        }
    }
    Score score = {
        .coverage = coverage_of(validation, kind, target),
        .noise_floor =
            ams_samples_replication(&job->scratch, &validation->dataset->samples, target).noise_sd};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        score.value[metric] = ams_errors_metric(&pooled, metric);
        score.sd[metric] = isnan(score.value[metric]) ? NAN : ams_moments_sd(&by_fold[metric]);
    }
    score.verdict = verdict_of(job, validation, kind, target, score.value[METRIC_R2]);
    return score;
}

/* The plain mean over the targets: undefined if it is for any of them. */
static Score overall_score(const Validation *validation, size_t kind, const Score *scores) {
    size_t targets = validation->dataset->samples.targets;
    Score overall = {0};
    for (size_t t = 0; t < targets; t++) {
        overall.coverage += scores[t].coverage / (double)targets;
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Moments by_fold = {0};
        for (size_t f = 0; f < validation->scheme.count; f++) {
            double sum = 0;
            for (size_t t = 0; t < targets; t++) {
                Trial trial = trial_of(validation, kind, f, t);
                sum += fold_metric(&trial, metric);
            }
            ams_moments_add(&by_fold, sum / (double)targets);
        }
        for (size_t t = 0; t < targets; t++) {
            overall.value[metric] += scores[t].value[metric] / (double)targets;
        }
        overall.sd[metric] = isnan(overall.value[metric]) ? NAN : ams_moments_sd(&by_fold);
    }
    return overall;
}

/* The measures that are read first come first, each beside its spread. */
static void add_metric_columns(ams_table *table, Metric first, Metric end) {
    for (Metric metric = first; metric < end; metric++) {
        ams_table_add_column(table, "%s", ams_metric_names[metric]);
        ams_table_add_column(table, "%s_sd", ams_metric_names[metric]);
    }
}

static void put_metrics(ams_table *table, const Score *score, Metric first, Metric end) {
    for (Metric metric = first; metric < end; metric++) {
        ams_table_put_number(table, score->value[metric]);
        ams_table_put_number(table, score->sd[metric]);
    }
}

static void warn_of_score(const Validation *validation, const Score *scores, size_t target,
                          Warnings *warnings) {
    size_t targets = validation->dataset->samples.targets;
    const char *name = validation->dataset->target_names[target];
    bool any_better = false;
    bool any_interval = false;
    for (size_t kind = 0; kind < validation->kind_count; kind++) {
        const Score *score = &scores[kind * targets + target];
        any_better =
            any_better || (score->verdict != VERDICT_NO_BETTER && score->verdict != VERDICT_FAILED);
        any_interval = any_interval || !isnan(score->coverage);
    }
    if (!any_better) {
        ams_warn(warnings, "no_better_than_mean",
                 "at settings left out, the predictions of %s are no better than the mean; do not "
                 "act on them",
                 name);
    }
    if (!any_interval && ams_config_switch(&validation->recipes[0].config, "intervals")) {
        ams_warn(warnings, "too_few_for_interval",
                 "too few settings to check %g%% intervals of %s: each fold needs %zu to train on",
                 100 * validation->level, name, ams_settings_for_level(validation->level));
    }
}

static void add_scores(Job *job, const Validation *validation, const Score *scores,
                       ams_result *result) {
    size_t targets = validation->dataset->samples.targets;
    ams_table *table = ams_result_add(
        result, "scores", SHOW_TABLE,
        ams_format(&job->scratch, "errors on specimens left out (%s); _sd is from fold to fold",
                   validation->scheme.name));
    ams_table_add_columns(table, "kind target");
    add_metric_columns(table, METRIC_RMSE, METRIC_MSE);
    ams_table_add_columns(table, "verdict coverage_pct noise_floor");
    add_metric_columns(table, METRIC_MSE, METRIC_COUNT);
    ams_table_add_column(table, "tested_on");
    ams_result_mark_details(result, "scores", 2 * (METRIC_COUNT - METRIC_MSE) + 1);
    for (size_t t = 0; t < targets; t++) {
        for (size_t kind = 0; kind < validation->kind_count; kind++) {
            const Score *score = &scores[kind * targets + t];
            ams_table_put_text(table, ams_validated_kind(validation, kind));
            ams_table_put_text(table, validation->dataset->target_names[t]);
            put_metrics(table, score, METRIC_RMSE, METRIC_MSE);
            ams_table_put_text(table, ams_verdict_text(score->verdict));
            ams_table_put_number(table, 100 * score->coverage);
            ams_table_put_number(table, score->noise_floor);
            put_metrics(table, score, METRIC_MSE, METRIC_COUNT);
            ams_table_put_text(table,
                               validation->scheme.settings_seen ? "settings seen" : "new settings");
        }
        warn_of_score(validation, scores, t, &result->warnings);
    }
}

static void add_overall(const Validation *validation, const Score *scores, ams_result *result) {
    size_t targets = validation->dataset->samples.targets;
    ams_table *table =
        ams_result_add(result, "overall", targets > 1 ? SHOW_TABLE : SHOW_ON_REQUEST,
                       "means over the targets; only MAPE and R2 are free of their units");
    ams_table_add_column(table, "kind");
    add_metric_columns(table, METRIC_RMSE, METRIC_COUNT);
    ams_table_add_column(table, "coverage_pct");
    for (size_t kind = 0; kind < validation->kind_count; kind++) {
        Score overall = overall_score(validation, kind, scores + kind * targets);
        ams_table_put_text(table, ams_validated_kind(validation, kind));
        put_metrics(table, &overall, METRIC_RMSE, METRIC_COUNT);
        ams_table_put_number(table, 100 * overall.coverage);
    }
}

static void put_trial(ams_table *table, const Validation *validation, size_t kind,
                      const Trial *trial) {
    ams_table_put_text(table, ams_validated_kind(validation, kind));
    ams_table_put_text(table, validation->dataset->target_names[trial->target]);
    ams_table_put_count(table, trial->fold->seed + 1);
    ams_table_put_count(table, trial->fold->repeat + 1);
    ams_table_put_text(table, trial->fold->label);
}

static void put_details(const Validation *validation, size_t kind, const Trial *trial,
                        ams_table *folds, ams_table *predictions) {
    put_trial(folds, validation, kind, trial);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        ams_table_put_number(folds, fold_metric(trial, metric));
    }
    for (size_t i = 0; i < trial->fold->split.test_count; i++) {
        Outcome outcome = outcome_of(trial, i);
        if (!isnan(outcome.measured)) {
            put_trial(predictions, validation, kind, trial);
            ams_table_put_count(predictions, validation->dataset->table_row[outcome.row] + 1);
            ams_table_put_number(predictions, outcome.measured);
            ams_table_put_number(predictions, outcome.predicted);
            ams_table_put_number(predictions, outcome.low);
            ams_table_put_number(predictions, outcome.high);
        }
    }
}

static void add_details(const Validation *validation, ams_result *result) {
    ams_table *folds = ams_result_add(result, "folds", SHOW_ON_REQUEST, "the errors in each fold");
    ams_table *predictions = ams_result_add(result, "out_of_fold", SHOW_ON_REQUEST,
                                            "each specimen, as predicted when it was left out");
    ams_table_add_columns(folds, "kind target seed repeat fold");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        ams_table_add_column(folds, "%s", ams_metric_names[metric]);
    }
    ams_table_add_columns(predictions, "kind target seed repeat fold row measured predicted lo hi");
    for (size_t kind = 0; kind < validation->kind_count; kind++) {
        for (size_t t = 0; t < validation->dataset->samples.targets; t++) {
            for (size_t f = 0; f < validation->scheme.count; f++) {
                Trial trial = trial_of(validation, kind, f, t);
                put_details(validation, kind, &trial, folds, predictions);
            }
        }
    }
}

void ams_validation_describe(Job *job, const Validation *validation, ams_result *result) {
    const ams_dataset *dataset = validation->dataset;
    size_t targets = dataset->samples.targets;
    Score *scores = AMS_NEW(&job->scratch, validation->kind_count * targets, Score);
    if (!scores) {
        return;
    }
    for (size_t k = 0; k < validation->kind_count * targets; k++) {
        scores[k] = ams_score(job, validation, k / targets, k % targets);
    }
    add_scores(job, validation, scores, result);
    add_overall(validation, scores, result);
    ams_significance_describe(job, validation, result);
    add_details(validation, result);
    ams_warn_undefined_metrics(&dataset->samples, dataset->target_names, &result->warnings);
}
