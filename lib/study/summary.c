/* A study's findings in plain words: what to print, how sure that is, and what matters. */
#include "stats/moments.h"
#include "study/study.h"

#include <math.h>
#include <string.h>

enum { MOST_FACTORS_NAMED = 4, MOST_DIGITS = 6 };

static const double NEGLIGIBLE_SHARE_PCT = 5;
static const double SIGNIFICANCE = 0.05;   /* over all the factors together */
static const double CLEARLY_BETTER = 0.85; /* a rival's share of the model's RMSE */
static const double NEAR_NOISE = 1.25;     /* the RMSE as a multiple of the noise floor */

static const char CHECK[] = "Check first";
static const char PRINT[] = "What to print";
static const char TRUST[] = "How far to trust it";
static const char MATTERS[] = "What matters";
static const char NEXT[] = "What to test next";
static const char DATA[] = "The data";

typedef struct {
    Job *job;
    const Study *study;
    const ams_dataset *dataset;
    const ams_result *result;
    Score *scores; /* of the model, for each target */
    ams_table *table;
} Writer;

static void put_finding(const Writer *writer, const char *topic, const Text *finding) {
    ams_table_put_text(writer->table, topic);
    ams_table_put_text(writer->table, ams_text_string(finding));
}

static Text new_text(const Writer *writer) {
    return (Text){.arena = &writer->job->scratch};
}

AMS_PRINTF(3, 4) static void say(const Writer *writer, const char *topic, const char *format, ...) {
    Text finding = new_text(writer);
    va_list arguments;
    va_start(arguments, format);
    ams_text_vadd(&finding, format, arguments);
    va_end(arguments);
    put_finding(writer, topic, &finding);
}

/* Three digits of an error, and a prediction to match: more would be false precision. */
static NumberText brief(double value) {
    return ams_number_exact(ams_number_round(value, fabs(value) >= 1000 ? 4 : 3));
}

/* More digits, where an interval is so narrow that its ends would read alike. */
static NumberText within(double value, double width) {
    double digits = width > 0 ? 2 + floor(log10(fabs(value))) - floor(log10(width)) : 0;
    return digits > 3 ? ams_number_exact(ams_number_round(value, (int)fmin(digits, MOST_DIGITS)))
                      : brief(value);
}

static double level_pct(const Writer *writer) {
    return 100 * writer->study->validation.level;
}

/* Target t in the first row of a table laid out by ams_model_tabulate(). */
static void say_expected(const Writer *writer, const ams_table *settings, size_t t) {
    const Samples *samples = &writer->dataset->samples;
    size_t column = samples->factors + 3 * t;
    Moments measured = ams_moments_of(samples->y + t, samples->rows, samples->targets);
    double low = ams_table_number(settings, 0, column + 1);
    double high = ams_table_number(settings, 0, column + 2);
    Text text = new_text(writer);
    ams_text_add(&text, "Expect %s of %s", writer->dataset->target_names[t],
                 within(ams_table_number(settings, 0, column), high - low).text);
    if (!isnan(low)) {
        ams_text_add(&text, ", with %g%% of specimens from %s to %s", level_pct(writer),
                     within(low, high - low).text, within(high, high - low).text);
    }
    ams_text_add(&text, ". Those tested ran from %s to %s.", brief(measured.low).text,
                 brief(measured.high).text);
    put_finding(writer, PRINT, &text);
}

/* The mean of each goal's target over the replicates of the specimen in this row of the table. */
static const char *measured_in(const Writer *writer, size_t table_row) {
    const Samples *samples = &writer->dataset->samples;
    size_t first = 0;
    while (first + 1 < samples->rows && writer->dataset->table_row[first] != table_row) {
        first++;
    }
    Text text = new_text(writer);
    for (size_t t = 0; t < samples->targets; t++) {
        Moments there = {0};
        for (size_t i = 0; ams_goals_name(&writer->study->quest.goals, t) && i < samples->rows;
             i++) {
            ams_moments_add(&there, samples->setting[i] == samples->setting[first]
                                        ? samples->y[i * samples->targets + t]
                                        : NAN);
        }
        if (there.count > 0) {
            ams_text_add_item(&text, " and ", "%s of %s", writer->dataset->target_names[t],
                              brief(there.mean).text);
        }
    }
    return text.length > 0 ? ams_format(text.arena, ", which measured %s", text.data) : "";
}

static void say_evidence(const Writer *writer, const ams_table *settings) {
    size_t column = writer->dataset->samples.factors + 3 * writer->dataset->samples.targets;
    size_t nearest = (size_t)ams_table_number(settings, 0, column);
    /* Without limits, this column is that of the flags, which are no number. */
    double chance = ams_table_number(settings, 0, column + 2);
    if (!isnan(chance)) {
        say(writer, PRINT, "A specimen has about a %.0f%% chance of meeting the limits.",
            fmin(chance, 99));
    }
    say(writer, PRINT, "%s that of row %zu%s.",
        ams_table_number(settings, 0, column + 1) == 0 ? "This setting was tested: it is"
                                                       : "The nearest tested setting is",
        nearest, measured_in(writer, nearest - 1));
}

static bool is_cell(const ams_table *table, size_t row, const char *column, const char *text) {
    const char *cell = ams_table_text(table, row, ams_table_find_column(table, column));
    return cell && strcmp(cell, text) == 0;
}

static double number_in(const ams_table *table, size_t row, const char *column) {
    return ams_table_number(table, row, ams_table_find_column(table, column));
}

/* The factors whose effect on a target the ANOVA puts beyond chance; "" if there are none. */
static const char *proven_effects(const Writer *writer, size_t t) {
    const ams_table *anova = ams_result_table(writer->result, "anova_mean");
    const Space *space = &writer->dataset->space;
    Text text = new_text(writer);
    for (size_t row = 0; row < ams_table_row_count(anova); row++) {
        for (size_t j = 0;
             j < space->count && is_cell(anova, row, "target", writer->dataset->target_names[t]);
             j++) {
            double p = number_in(anova, row, "p");
            if (is_cell(anova, row, "source", space->factors[j].name) &&
                p < SIGNIFICANCE / (double)space->count) {
                ams_text_add_item(&text, ", ", "%s (p %s %.3f)", space->factors[j].name,
                                  p < 0.001 ? "<" : "=", fmax(p, 0.001));
            }
        }
    }
    return ams_text_string(&text);
}

static void say_setting(const Writer *writer, const ams_table *settings, const char *lead) {
    Arena *scratch = &writer->job->scratch;
    Text text = new_text(writer);
    for (size_t j = 0; j < writer->dataset->space.count; j++) {
        ams_text_add_item(&text, ", ", "%s = %s", settings->columns[j].name,
                          ams_table_label(scratch, settings, 0, j));
    }
    say(writer, PRINT, "%s \"%s\": %s.", lead, ams_config_text(&writer->study->config, "goals"),
        ams_text_string(&text));
    for (size_t t = 0; t < writer->dataset->samples.targets; t++) {
        if (ams_goals_name(&writer->study->quest.goals, t)) {
            say_expected(writer, settings, t);
        }
    }
    say_evidence(writer, settings);
    const char *flags = ams_table_text(settings, 0, settings->column_count - 1);
    if (flags) {
        say(writer, PRINT, "Beware of %s.", flags);
    }
}

/* A small replicated design can prove its effects, though it has too few settings for a model to
 * predict one that is left out. */
static bool warn_of_useless_goals(const Writer *writer) {
    bool is_guess = false;
    for (size_t t = 0; t < writer->dataset->samples.targets; t++) {
        if (ams_goals_name(&writer->study->quest.goals, t) &&
            writer->scores[t].verdict <= VERDICT_NO_BETTER) {
            is_guess = true;
            say(writer, PRINT,
                "At a setting left out, the model predicts %s no better than the mean, so its "
                "advice is a guess. %s",
                writer->dataset->target_names[t],
                *proven_effects(writer, t)
                    ? "The ANOVA does find real effects: rely on the best levels in the table "
                      "'best'."
                    : "Test more settings, or look for a factor that was not recorded.");
        }
    }
    return is_guess;
}

static void say_what_to_print(const Writer *writer) {
    const ams_table *settings = ams_result_table(writer->result, "settings");
    const ams_table *misses = ams_result_table(writer->result, "nearest_misses");
    if (!settings) {
        say(writer, PRINT,
            "No goals were given. For recommended settings, add some, such as \"max %s\".",
            writer->dataset->target_names[0]);
        return;
    }
    bool is_guess = warn_of_useless_goals(writer);
    bool is_compromise = ams_result_table(writer->result, "pareto");
    if (misses) {
        say_setting(writer, misses,
                    "No setting is predicted to meet the limits. The nearest miss for");
        return;
    }
    say_setting(writer, settings,
                is_compromise ? "The best compromise for" : "The best setting for");
    if (is_compromise) {
        say(writer, PRINT,
            "To favour one goal, give it a weight, or choose from the table 'pareto'.");
    }
    if (!is_guess) {
        say(writer, PRINT,
            "Print a few specimens to confirm it: the best of many predictions tends to be "
            "optimistic.");
    }
}

static void add_rival(const Writer *writer, size_t t, Text *text) {
    const Validation *validation = &writer->study->validation;
    double best = CLEARLY_BETTER * writer->scores[t].value[METRIC_RMSE];
    const char *name = NULL;
    for (size_t kind = 1; kind < validation->kind_count; kind++) {
        Score rival = ams_score(writer->job, validation, kind, t);
        if (rival.value[METRIC_RMSE] < best && rival.verdict > VERDICT_NO_BETTER) {
            best = rival.value[METRIC_RMSE];
            name = validation->recipes[kind].learner->kind.name;
        }
    }
    if (name) {
        ams_text_add(text, " The kind %s did better, at %s.", name, brief(best).text);
    }
}

static void say_trust(const Writer *writer, size_t t) {
    const Score *score = &writer->scores[t];
    Text text = new_text(writer);
    ams_text_add(&text, "%s: %s.", writer->dataset->target_names[t],
                 ams_verdict_text(score->verdict));
    if (score->verdict != VERDICT_CONSTANT) {
        ams_text_add(&text, " R² %.2f, typical error %s (RMSE)", score->value[METRIC_R2],
                     brief(score->value[METRIC_RMSE]).text);
        if (!isnan(score->value[METRIC_MAPE])) {
            ams_text_add(&text, " or %.1f%% (MAPE)", score->value[METRIC_MAPE]);
        }
        if (!isnan(score->coverage)) {
            ams_text_add(&text, "; its %g%% intervals held %.0f%%", level_pct(writer),
                         100 * score->coverage);
        }
        ams_text_add(&text, ".");
    }
    if (score->noise_floor > 0) {
        ams_text_add(&text, " Replicates alone scatter by %s%s.", brief(score->noise_floor).text,
                     score->value[METRIC_RMSE] < NEAR_NOISE * score->noise_floor
                         ? ", so no model can do much better"
                         : "");
    }
    add_rival(writer, t, &text);
    put_finding(writer, TRUST, &text);
}

static void say_what_matters(const Writer *writer, size_t t) {
    const ams_table *importance = ams_result_table(writer->result, "importance");
    size_t factors = writer->dataset->space.count;
    const char *name = writer->dataset->target_names[t];
    const char *proven = proven_effects(writer, t);
    Text text = new_text(writer);
    for (size_t place = 0; place < factors && place < MOST_FACTORS_NAMED; place++) {
        size_t row = t * factors + place;
        double share = number_in(importance, row, "share_pct");
        if (writer->scores[t].verdict > VERDICT_NO_BETTER &&
            (place == 0 || share >= NEGLIGIBLE_SHARE_PCT)) {
            ams_text_add_item(
                &text, ", ", "%s %.0f%%",
                ams_table_text(importance, row, ams_table_find_column(importance, "factor")),
                share);
        }
    }
    if (text.length > 0) {
        say(writer, MATTERS, "%s: %s.", name, text.data);
    } else if (*proven) {
        say(writer, MATTERS, "%s, by the ANOVA: %s.", name, proven);
    } else {
        say(writer, MATTERS, "%s: too poorly predicted to rank the factors.", name);
    }
}

static void say_warnings(const Writer *writer, bool of_strays) {
    const Warnings *warnings = &writer->dataset->warnings;
    for (size_t i = 0; i < warnings->count; i++) {
        if (of_strays == (strcmp(warnings->items[i].code, "stray_value") == 0)) {
            say(writer, of_strays ? CHECK : DATA, "Note: %s.", warnings->items[i].message);
        }
    }
}

static void say_what_to_test(const Writer *writer) {
    size_t runs = ams_table_row_count(ams_result_table(writer->result, "next_runs"));
    if (runs > 0) {
        say(writer, NEXT, "The table 'next_runs' is a sheet of %zu run%s that would do most to %s.",
            runs, ams_plural(runs),
            ams_goals_count(&writer->study->quest.goals) > 0 ? "improve on the goals"
                                                             : "improve the model");
    }
}

static void say_of_data(const Writer *writer) {
    const Samples *samples = &writer->dataset->samples;
    say(writer, DATA, "%zu specimens at %zu settings of %zu factor%s.%s", samples->rows,
        samples->settings, samples->factors, ams_plural(samples->factors),
        samples->rows > samples->settings
            ? ""
            : " No setting was repeated, so the scatter between specimens is unknown.");
    say_warnings(writer, false);
    if (writer->study->quest.domain.dependences.count > 0 &&
        ams_result_table(writer->result, "settings")) {
        say(writer, DATA, "So the recommendations keep to combinations like those tested.");
    }
}

void ams_study_summarise(Job *job, const Study *study, ams_result *result) {
    const Validation *validation = &study->validation;
    size_t targets = validation->dataset->samples.targets;
    Writer writer = {job,
                     study,
                     validation->dataset,
                     result,
                     AMS_NEW(&job->scratch, targets, Score),
                     ams_result_add(result, "summary", SHOW_PARAGRAPHS, "what the study found")};
    if (!writer.scores) {
        return;
    }
    ams_table_add_columns(writer.table, "topic finding");
    for (size_t t = 0; t < targets; t++) {
        writer.scores[t] = ams_score(job, validation, 0, t);
    }
    say_warnings(&writer, true);
    say_what_to_print(&writer);
    say(&writer, TRUST, "The model (kind %s) was scored on specimens left out: %s.",
        validation->recipes[0].learner->kind.name, validation->scheme.name);
    for (size_t t = 0; t < targets; t++) {
        say_trust(&writer, t);
    }
    for (size_t t = 0; t < targets; t++) {
        say_what_matters(&writer, t);
    }
    say_what_to_test(&writer);
    say_of_data(&writer);
}
