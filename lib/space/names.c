#include "space/names.h"

#include "io/table/units.h"
#include "space/units.h"

#include <stdlib.h>
#include <string.h>

ams_status ams_column_list(Job *job, const ams_table *table, NameList *list) {
    *list = (NameList){ams_table_names(&job->scratch, table), table->column_count, "column",
                       ams_table_source(table), NULL};
    for (size_t i = 0; i < table->warnings.count; i++) { /* a column may be missing for this */
        if (strcmp(table->warnings.items[i].code, "hidden_cells") == 0) {
            list->owner =
                ams_format(&job->scratch, "%s (read without its hidden cells)", list->owner);
        }
    }
    return ams_arena_status(&job->scratch);
}

static size_t count_matches(const NameList *list, const char *name, bool exactly, size_t *index) {
    size_t matches = 0;
    for (size_t i = list->count; i-- > 0;) {
        if (exactly ? strcmp(list->names[i], name) == 0 : ams_same_name(list->names[i], name)) {
            *index = i;
            matches++;
        }
    }
    return matches;
}

size_t ams_name_matches(const NameList *list, const char *name, size_t *index) {
    size_t exact = count_matches(list, name, true, index);
    return exact > 0 ? exact : count_matches(list, name, false, index);
}

/* Whether `name` is `bare` and a unit in brackets. "infill_pct" is no "infill", which is a pattern.
 */
static bool adds_unit(Arena *arena, const char *name, const char *bare) {
    return strpbrk(name, "([") && ams_same_name(ams_name_stem(arena, name), bare);
}

/* Whether two names are of one quantity, and differ in their unit or in that one gives none. */
static bool same_but_for_unit(Arena *arena, const char *a, const char *b) {
    if (adds_unit(arena, a, b) || adds_unit(arena, b, a)) {
        return true;
    }
    Quantity quantity = ams_unit_find(ams_unit_of(arena, a, NULL)).quantity;
    return quantity && quantity == ams_unit_find(ams_unit_of(arena, b, NULL)).quantity &&
           ams_same_name(ams_name_stem(arena, a), ams_name_stem(arena, b));
}

static bool has_one(Arena *arena, const NameList *list, const char *name,
                    bool (*is_like)(Arena *, const char *, const char *), size_t *index) {
    size_t matches = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (is_like(arena, list->names[i], name)) {
            *index = i;
            matches++;
        }
    }
    return matches == 1;
}

size_t ams_name_matches_any_unit(Arena *arena, const NameList *list, const char *name,
                                 size_t *index) {
    size_t matches = ams_name_matches(list, name, index);
    return matches > 0 ? matches : has_one(arena, list, name, same_but_for_unit, index);
}

ams_status ams_name_find_any_unit(Job *job, const NameList *list, const char *name, size_t *index) {
    return ams_name_matches_any_unit(&job->scratch, list, name, index) == 1
               ? AMS_OK
               : ams_name_find(job, list, name, index);
}

ams_status ams_name_find(Job *job, const NameList *list, const char *name, size_t *index) {
    size_t matches = ams_name_matches(list, name, index);
    if (matches == 0 && !has_one(&job->scratch, list, name, adds_unit, index)) {
        const char *hint = ams_did_you_mean(&job->scratch, name, list->names, list->count);
        return AMS_FAIL(job, AMS_ERROR_DATA, "%s has no %s '%s'%s Its %ss are %s", list->owner,
                        list->noun, name, *hint ? hint : ".", list->noun,
                        ams_join(&job->scratch, list->names, list->count));
    }
    if (matches > 1) {
        Text positions = {.arena = &job->scratch};
        for (size_t i = 0; i < list->count; i++) {
            if (ams_same_name(list->names[i], name)) {
                ams_text_add_item(&positions, " or ", "#%zu", i + 1);
            }
        }
        return AMS_FAIL(job, AMS_ERROR_DATA,
                        "%s has %zu %ss named '%s'; rename one, or give its position: %s",
                        list->owner, matches, list->noun, name, ams_text_string(&positions));
    }
    return AMS_OK;
}

static bool is_position(const char *typed) {
    return typed[0] == '#' && typed[1] && typed[1 + strspn(typed + 1, "0123456789")] == '\0';
}

static ams_status find_position(Job *job, const NameList *list, size_t position, size_t *index) {
    const char **known = AMS_NEW(&job->scratch, list->count, const char *);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (*index = 0; *index < list->count; ++*index) {
        size_t own = list->positions ? list->positions[*index] : *index + 1;
        if (own == position) {
            return AMS_OK;
        }
        known[*index] = ams_format(&job->scratch, "#%zu (%s)", own, list->names[*index]);
    }
    return AMS_FAIL(job, AMS_ERROR_DATA, "%s has no %s #%zu; its %ss are %s", list->owner,
                    list->noun, position, list->noun,
                    list->positions ? ams_join(&job->scratch, known, list->count)
                                    : ams_format(&job->scratch, "#1 to #%zu", list->count));
}

ams_status ams_name_resolve(Job *job, const NameList *list, const char *typed, size_t *index) {
    size_t length = strlen(typed);
    if (length >= 2 && typed[0] == '`' && typed[length - 1] == '`') {
        return ams_name_find(job, list, ams_copy_trimmed(&job->scratch, typed + 1, length - 2),
                             index);
    }
    if (!is_position(typed)) {
        return ams_name_find(job, list, typed, index);
    }
    return find_position(job, list, strtoul(typed + 1, NULL, 10), index);
}

bool ams_selection_has(const Selection *selection, size_t index) {
    for (size_t i = 0; i < selection->count; i++) {
        if (selection->indices[i] == index) {
            return true;
        }
    }
    return false;
}

static ams_status resolve_range(Job *job, const NameList *list, const char *item, size_t *first,
                                size_t *last) {
    const char **ends = NULL;
    if (ams_name_matches(list, item, first) > 0 ||
        ams_split(&job->scratch, item, ':', &ends) != 2) {
        AMS_TRY(ams_name_resolve(job, list, item, first));
        *last = *first;
        return AMS_OK;
    }
    AMS_TRY(ams_name_resolve(job, list, ends[0], first));
    AMS_TRY(ams_name_resolve(job, list, ends[1], last));
    if (*first > *last) {
        return AMS_FAIL(job, AMS_ERROR_DATA, "the range '%s' runs backwards in %s; write %s:%s",
                        item, list->owner, ends[1], ends[0]);
    }
    return AMS_OK;
}

ams_status ams_names_select(Job *job, const NameList *list, const char *option, const char *typed,
                            Selection *selection) {
    const char **items = NULL;
    size_t item_count = ams_split(&job->scratch, typed ? typed : "", ',', &items);
    *selection = (Selection){AMS_NEW(&job->scratch, list->count, size_t), 0};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < item_count; i++) {
        size_t first = 0;
        size_t last = 0;
        ams_status status = resolve_range(job, list, items[i], &first, &last);
        if (status != AMS_OK) {
            return AMS_FAIL(job, status, "option '%s': %s", option, job->message);
        }
        for (size_t index = first; index <= last; index++) {
            if (ams_selection_has(selection, index)) {
                return AMS_FAIL(job, AMS_ERROR_OPTION, "option '%s' names '%s' twice", option,
                                list->names[index]);
            }
            selection->indices[selection->count++] = index;
        }
    }
    return AMS_OK;
}
