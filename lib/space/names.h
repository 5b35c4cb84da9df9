/* Finding columns and factors by what users call them: the name in any letter case, the name in
 * backticks, or a position such as #3. */
#ifndef AMS_SPACE_NAMES_H
#define AMS_SPACE_NAMES_H

#include "base/table.h"

typedef struct {
    const char *const *names;
    size_t count;
    const char *noun;  /* for messages: "column" */
    const char *owner; /* for messages: "data.csv" */
    /* What #n means for each: its column in the file it came from. NULL if they simply count. */
    const size_t *positions;
} NameList;

ams_status ams_column_list(Job *job, const ams_table *table, NameList *list);

/* The number of matches for a literal name, and the first of them. An exact match hides those
 * that differ in letter case. */
size_t ams_name_matches(const NameList *list, const char *name, size_t *index);

/* Finds a literal name, which may lack a unit in brackets: "speed" finds "speed (mm/s)". None or
 * several is an error. */
ams_status ams_name_find(Job *job, const NameList *list, const char *name, size_t *index);

/* As those two, but a name that differs only in its unit will do if there is no other, as
 * "speed_mm_min" does for "speed_mm_s". The caller must convert: see space/units.h. */
size_t ams_name_matches_any_unit(Arena *arena, const NameList *list, const char *name,
                                 size_t *index);
ams_status ams_name_find_any_unit(Job *job, const NameList *list, const char *name, size_t *index);

/* Finds a name as a user typed it. */
ams_status ams_name_resolve(Job *job, const NameList *list, const char *typed, size_t *index);

typedef struct {
    size_t *indices;
    size_t count;
} Selection;

/* Resolves the value of `option`: names and first:last ranges, separated by commas. NULL selects
 * nothing. */
ams_status ams_names_select(Job *job, const NameList *list, const char *option, const char *typed,
                            Selection *selection);

bool ams_selection_has(const Selection *selection, size_t index);

#endif
