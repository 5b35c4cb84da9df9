#include "space/constraints/postfix.h"
#include "space/units.h"
#include "study/explorer/explorer.h"

typedef struct {
    Arena *arena;
    Json *json;
} FactNode;

static FactNode put(FactNode parent, const char *name, JsonType type, const char *text) {
    Json *value = ams_json_new(parent.arena, type, text);
    return (FactNode){parent.arena, ams_json_add(parent.arena, parent.json, name, value)};
}

static FactNode put_list(FactNode parent, const char *name) {
    return put(parent, name, JSON_LIST, NULL);
}

static FactNode put_object(FactNode parent, const char *name) {
    return put(parent, name, JSON_OBJECT, NULL);
}

static void put_flag(FactNode parent, const char *name, bool value) {
    put(parent, name, JSON_FLAG, value ? "true" : "false");
}

static void put_number(FactNode parent, const char *name, double value) {
    ams_json_add(parent.arena, parent.json, name, ams_json_real(parent.arena, value));
}

static void put_rows(FactNode parent, const char *name, const double *values, size_t rows,
                     size_t width) {
    FactNode list = put_list(parent, name);
    for (size_t i = 0; i < rows; i++) {
        FactNode row = put_list(list, NULL);
        for (size_t j = 0; j < width; j++) {
            put_number(row, NULL, values[i * width + j]);
        }
    }
}

static void put_numbers(FactNode parent, const char *name, const double *values, size_t count) {
    FactNode list = put_list(parent, name);
    for (size_t i = 0; i < count; i++) {
        put_number(list, NULL, values[i]);
    }
}

static FactNode put_indices(FactNode parent, const char *name, const size_t *values, size_t count) {
    FactNode list = put_list(parent, name);
    for (size_t i = 0; i < count; i++) {
        put_number(list, NULL, (double)values[i]);
    }
    return list;
}

static FactNode put_named(FactNode list, const char *name, const char *unit) {
    FactNode item = put_object(list, NULL);
    put(item, "name", JSON_TEXT, name);
    put(item, "heading", JSON_TEXT, ams_heading(list.arena, name, unit));
    return item;
}

static void put_factor(FactNode list, const Factor *factor, const Extent *extent) {
    FactNode item = put_named(list, factor->name, factor->unit);
    put_numbers(item, "levels", factor->levels, factor->levels ? factor->level_count : 0);
    if (factor->type != FACTOR_CATEGORY) {
        put_number(item, "low", factor->low);
        put_number(item, "high", factor->high);
        put_number(item, "step", factor->step);
        bool spans_a_decade = extent->is_log && extent->high >= 10 * extent->low;
        put_flag(item, "isLog", factor->is_log || spans_a_decade);
    }
}

static void put_quantities(FactNode facts, const Explorer *explorer) {
    const ams_dataset *dataset = &explorer->model->dataset;
    const Derived *derived = &dataset->derived;
    FactNode list = put_list(facts, "factors");
    for (size_t j = 0; j < dataset->space.count; j++) {
        put_factor(list, &explorer->request->space.factors[j], &dataset->support.extents[j]);
    }
    list = put_list(facts, "targets");
    for (size_t t = 0; t < dataset->samples.targets; t++) {
        FactNode item =
            put_named(list, dataset->target_names[t], ams_dataset_target_unit(dataset, t));
        put_flag(item, "isLog", ams_samples_span_decades(facts.arena, &dataset->samples, t));
        put_flag(item, "isChance", dataset->has_only_outcomes);
    }
    list = put_list(facts, "derived");
    for (size_t k = 0; k < derived->count; k++) {
        put(put_named(list, derived->names[k], NULL), "program", JSON_TEXT,
            ams_constraint_postfix(facts.arena, &derived->formulas[k]));
    }
}

static void put_goals(FactNode facts, const char *name, const Goal *goals, size_t count) {
    FactNode list = put_list(facts, name);
    for (size_t k = 0; k < count; k++) {
        FactNode item = put_object(list, NULL);
        put_number(item, "quantity", (double)goals[k].target);
        put_number(item, "sign", goals[k].sign);
        put_number(item, "bound", goals[k].bound);
        put_number(item, "probability", goals[k].probability);
    }
}

static void put_constraints(FactNode facts, const Constraints *constraints) {
    FactNode list = put_list(facts, "constraints");
    for (size_t k = 0; k < constraints->count; k++) {
        FactNode item = put_object(list, NULL);
        put(item, "text", JSON_TEXT, constraints->items[k].text);
        put(item, "program", JSON_TEXT,
            ams_constraint_postfix(facts.arena, &constraints->items[k]));
    }
}

/* Factors that only ever followed others do so on the page too. */
static void put_formulas(FactNode facts, const Dependences *dependences) {
    FactNode list = put_list(facts, "formulas");
    for (size_t i = ams_dependences_first_gap(dependences); i < dependences->count; i++) {
        const Dependence *dependence = &dependences->items[i];
        size_t sources = dependence->source_count;
        if (ams_dependence_is_formula(dependence)) {
            FactNode item = put_object(list, NULL);
            put_number(put_indices(item, "factors", dependence->sources, sources), NULL,
                       (double)dependence->factor);
            put_numbers(item, "coefficients", dependence->values, sources + 1);
            put_flag(item, "isPower", dependence->type == DEPENDENCE_POWER);
        }
    }
}

static ams_status put_mixture(FactNode facts, const Explorer *explorer) {
    const AdviceRequest *request = explorer->request;
    Mixture mixture;
    AMS_TRY(
        ams_mixture_of_constraints(facts.arena, &request->space, &request->constraints, &mixture));
    if (mixture.parts.count == 0) {
        mixture = explorer->model->dataset.dependences.mixture;
    }
    FactNode item = put_object(facts, "mixture");
    put_indices(item, "parts", mixture.parts.indices, mixture.parts.count);
    put_number(item, "total", mixture.total);
    return AMS_OK;
}

/* The distinct tested settings that keep to the constraints, but for those of earlier data. */
static ams_status find_allowed(Arena *arena, const Explorer *explorer, SettingList *allowed) {
    const Samples *samples = &explorer->model->dataset.samples;
    bool *is_listed = AMS_NEW(arena, samples->settings, bool);
    *allowed = (SettingList){AMS_NEW(arena, samples->settings * samples->factors, double), 0};
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0; i < samples->rows; i++) {
        const double *setting = samples->x + i * samples->factors;
        if (!is_listed[samples->setting[i]] && !(samples->is_earlier && samples->is_earlier[i]) &&
            ams_constraints_hold(&explorer->request->constraints, setting)) {
            is_listed[samples->setting[i]] = true;
            ams_settings_append(allowed, setting, samples->factors);
        }
    }
    return AMS_OK;
}

/* The one nearest to the middle of the ranges; with none allowed, the first that was tested. */
static SettingList central_setting(const ams_dataset *dataset, SettingList allowed) {
    size_t factors = dataset->space.count;
    SettingList best = {dataset->samples.x, 1};
    double least = INFINITY;
    for (size_t i = 0; i < allowed.count; i++) {
        double *setting = allowed.x + i * factors;
        double squares = 0;
        for (size_t j = 0; j < factors; j++) {
            const Extent *extent = &dataset->support.extents[j];
            double width = extent->tested ? 0 : extent->high - extent->low;
            squares += width > 0 ? ams_square((setting[j] - extent->low) / width - 0.5) : 0;
        }
        best.x = squares < least ? setting : best.x;
        least = fmin(squares, least);
    }
    return best;
}

static void put_presets(FactNode facts, const Explorer *explorer, SettingList allowed) {
    const Recommendation *advice = explorer->recommendation;
    size_t width = explorer->model->dataset.space.count;
    const struct {
        const char *label;
        SettingList settings;
    } presets[] = {
        {advice->meets_limits ? "Recommended setting" : "Nearest to the goals",
         advice->best.settings},
        {"Sure to meet the limits", advice->sure.settings},
        {"Better, between the levels", advice->between.settings},
        {"A central tested setting", central_setting(&explorer->model->dataset, allowed)},
    };
    FactNode list = put_list(facts, "presets");
    for (size_t k = 0; k < AMS_LENGTH(presets); k++) {
        if (presets[k].settings.count > 0) {
            FactNode item = put_object(list, NULL);
            put(item, "label", JSON_TEXT, presets[k].label);
            put_numbers(item, "setting", presets[k].settings.x, width);
        }
    }
    put_rows(facts, "allowed", allowed.x, allowed.count, width);
    put_rows(facts, "front", advice->front.settings.x, advice->front.settings.count, width);
}

ams_status ams_explorer_facts(Job *job, const Explorer *explorer, Json **facts) {
    const ams_model *model = explorer->model;
    const Samples *samples = &model->dataset.samples;
    const Goals *goals = &explorer->request->goals;
    size_t shown = explorer->has_measurements ? samples->rows : 0;
    *facts = ams_json_new(&job->scratch, JSON_OBJECT, NULL);
    FactNode root = {&job->scratch, *facts};
    put(root, "version", JSON_TEXT, ams_version());
    put(root, "kind", JSON_TEXT, ams_model_kind(model));
    put_number(root, "specimens", (double)samples->rows);
    put_quantities(root, explorer);
    put_goals(root, "objectives", goals->objectives, goals->objective_count);
    put_goals(root, "limits", goals->limits, goals->limit_count);
    put_constraints(root, &explorer->request->constraints);
    put_formulas(root, &model->dataset.dependences);
    AMS_TRY(put_mixture(root, explorer));
    SettingList allowed;
    AMS_TRY(find_allowed(&job->scratch, explorer, &allowed));
    put_presets(root, explorer, allowed);
    put_rows(root, "tested", samples->x, shown, samples->factors);
    put_rows(root, "measured", samples->y, shown, samples->targets);
    return ams_arena_status(&job->scratch);
}
