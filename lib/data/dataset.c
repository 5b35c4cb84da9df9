/* What follows from a dataset's observations, and copies of it. */
#include "data/dataset.h"

#include "data/sheet/outline.h"

NameList ams_dataset_targets(const ams_dataset *dataset) {
    return (NameList){dataset->target_names, dataset->observations.targets, "target", "the dataset",
                      dataset->target_positions};
}

/* The settings and marks of chosen rows, with room for `targets` values of each. */
static ams_status start_samples(Arena *arena, const ObservationRows *all, Selection rows,
                                size_t targets, Samples *samples) {
    *samples =
        (Samples){.rows = rows.count,
                  .factors = all->factors,
                  .targets = targets,
                  .x = ams_gather_rows(arena, all->x, all->factors, rows.indices, rows.count),
                  .y = AMS_NEW(arena, rows.count * targets, double)};
    bool *is_earlier = AMS_NEW(arena, rows.count, bool);
    AMS_TRY(ams_arena_status(arena));
    for (size_t i = 0; i < rows.count; i++) {
        is_earlier[i] = all->records[rows.indices[i]].is_earlier;
        samples->is_earlier = is_earlier[i] ? is_earlier : samples->is_earlier;
    }
    return ams_samples_find_settings(arena, samples);
}

static ams_status gather_samples(Arena *arena, ams_dataset *dataset) {
    const ObservationRows *all = &dataset->observations;
    Samples *samples = &dataset->samples;
    Selection rows = {AMS_NEW(arena, all->rows, size_t), 0};
    ObservationState *states = AMS_NEW(arena, all->rows * all->targets, ObservationState);
    size_t *batch = AMS_NEW(arena, all->rows, size_t);
    dataset->table_row = AMS_NEW(arena, all->rows, size_t);
    AMS_TRY(ams_arena_status(arena));
    for (size_t row = 0; row < all->rows; row++) {
        rows.indices[rows.count] = row;
        rows.count += ams_observations_have_value(all, row);
    }
    AMS_TRY(start_samples(arena, all, rows, all->targets, samples));
    samples->print = AMS_NEW(arena, rows.count, size_t);
    AMS_TRY(ams_arena_status(arena));
    dataset->record_of = rows.indices;
    samples->bounds = dataset->bounds;
    samples->batch = dataset->batch_count > 0 ? batch : NULL;
    for (size_t i = 0; i < rows.count; i++) {
        const SpecimenRecord *record = &all->records[rows.indices[i]];
        dataset->table_row[i] = record->table_row;
        batch[i] = record->batch;
        samples->print[i] = record->print;
        if (record->batch >= dataset->batch_count) { /* a failed run, among outcomes alone */
            samples->batch = NULL;
        }
        for (size_t t = 0; t < all->targets; t++) {
            Observation cell = all->cells[rows.indices[i] * all->targets + t];
            samples->y[i * all->targets + t] = cell.value;
            states[i * all->targets + t] = cell.state;
            if (cell.state == OBSERVED_AT_LEAST || cell.state == OBSERVED_AT_MOST) {
                samples->states = states;
            }
        }
    }
    return AMS_OK;
}

static ams_status gather_outcomes(Job *job, Arena *arena, ams_dataset *dataset) {
    const ObservationRows *all = &dataset->observations;
    Selection rows = {AMS_NEW(&job->scratch, all->rows, size_t), 0};
    AMS_TRY(ams_arena_status(&job->scratch));
    bool has_failures = false;
    for (size_t row = 0; row < all->rows; row++) {
        rows.indices[rows.count] = row;
        rows.count += all->records[row].outcome != OUTCOME_UNKNOWN;
        has_failures |= all->records[row].outcome == OUTCOME_FAILED;
    }
    if (!has_failures) {
        dataset->outcomes = (Samples){.factors = all->factors, .targets = 1};
        return AMS_OK;
    }
    AMS_TRY(start_samples(arena, all, rows, 1, &dataset->outcomes));
    for (size_t i = 0; i < rows.count; i++) {
        dataset->outcomes.y[i] = all->records[rows.indices[i]].outcome == OUTCOME_SUCCEEDED;
    }
    return AMS_OK;
}

static ams_status gather_pending(Job *job, Arena *arena, ams_dataset *dataset) {
    const ObservationRows *all = &dataset->observations;
    Groups settings;
    AMS_TRY(ams_group_rows(&job->scratch, all->x, all->rows, all->factors, NULL, all->factors,
                           &settings));
    for (size_t row = 0; row < all->rows; row++) {
        settings.size[settings.of_row[row]] -= ams_observations_are_pending(all, row);
    }
    size_t count = 0;
    for (size_t s = 0; s < settings.count; s++) {
        settings.first_row[count] = settings.first_row[s];
        count += settings.size[s] == 0;
    }
    dataset->pending = ams_gather_rows(arena, all->x, all->factors, settings.first_row, count);
    dataset->pending_count = count;
    return ams_arena_status(arena);
}

static ams_status gather(Job *job, Arena *arena, ams_dataset *dataset) {
    AMS_TRY(gather_samples(arena, dataset));
    AMS_TRY(gather_outcomes(job, arena, dataset));
    return gather_pending(job, arena, dataset);
}

ams_status ams_dataset_complete(Job *job, Arena *arena, ams_dataset *dataset) {
    AMS_TRY(gather(job, arena, dataset));
    SettingList tested = {ams_samples_distinct(&job->scratch, &dataset->samples),
                          dataset->samples.settings};
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(ams_dependences_find(job, arena, &dataset->space, tested.x, tested.count,
                                 &dataset->dependences));
    return ams_support_find(job, arena, &dataset->space, tested, &dataset->dependences,
                            &dataset->support);
}

const char **ams_copy_texts(Arena *arena, const char *const *texts, size_t count) {
    const char **copy = AMS_NEW(arena, count, const char *);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = ams_copy_text(arena, texts[i]);
    }
    return copy;
}

static const char *copy_optional(Arena *arena, const char *text) {
    return text ? ams_copy_text(arena, text) : NULL;
}

ams_status ams_dataset_copy(Job *job, Arena *arena, const ams_dataset *dataset, ams_dataset *copy) {
    size_t targets = dataset->observations.targets;
    *copy = (ams_dataset){
        .space = ams_space_copy(arena, &dataset->space),
        .has_declared_space = dataset->has_declared_space,
        .derived = ams_derived_copy(arena, &dataset->derived),
        .target_names = ams_copy_texts(arena, dataset->target_names, targets),
        .target_units =
            dataset->target_units ? ams_copy_texts(arena, dataset->target_units, targets) : NULL,
        .target_positions = AMS_COPY(arena, dataset->target_positions, targets, size_t),
        .bounds = dataset->bounds ? AMS_COPY(arena, dataset->bounds, targets, Bounds) : NULL,
        .outcome_rule = copy_optional(arena, dataset->outcome_rule),
        .censoring_rules = copy_optional(arena, dataset->censoring_rules),
        .has_only_outcomes = dataset->has_only_outcomes,
        .observations = dataset->observations,
        .batch_labels = ams_copy_texts(arena, dataset->batch_labels, dataset->batch_count),
        .batch_count = dataset->batch_count,
        .source = ams_outline_of(job, arena, dataset->source, &dataset->space),
        .warnings.arena = arena};
    AMS_TRY(ams_observations_reserve(arena, 0, &copy->observations));
    for (size_t row = 0; row < copy->observations.rows; row++) {
        SpecimenRecord *record = &copy->observations.records[row];
        record->name = ams_copy_text(arena, record->name);
    }
    ams_warnings_add_all(&copy->warnings, &dataset->warnings);
    AMS_TRY(gather(job, arena, copy));
    AMS_TRY(
        ams_dependences_copy(arena, &dataset->dependences, copy->space.count, &copy->dependences));
    return ams_support_copy(arena, &copy->space, &dataset->support, &copy->dependences,
                            &copy->support);
}

void ams_dataset_continue_sheet(Arena *scratch, const ams_dataset *dataset, RunSheet *sheet) {
    const ObservationRows *all = &dataset->observations;
    size_t own = 0;
    ams_run_sheet_follow(scratch, dataset->source, &dataset->space, sheet);
    for (size_t row = 0; row < all->rows; row++) {
        if (!all->records[row].is_earlier) {
            size_t number = ams_max_size(++own, ams_run_sheet_number(all->records[row].name));
            sheet->last_specimen = ams_max_size(sheet->last_specimen, number);
        }
    }
}
