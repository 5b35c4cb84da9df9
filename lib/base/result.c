#include "base/result.h"

#include <stdlib.h>
#include <string.h>

ams_result *ams_result_create(void) {
    ams_result *result = calloc(1, sizeof *result);
    if (result) {
        result->warnings.arena = &result->arena;
    }
    return result;
}

void ams_result_free(ams_result *result) {
    if (!result) {
        return;
    }
    for (size_t i = 0; i < result->count; i++) {
        ams_table_free(result->tables[i].table);
    }
    ams_arena_free(&result->arena);
    free(result);
}

ams_table *ams_result_add(ams_result *result, const char *name, Showing showing,
                          const char *title) {
    ResultTable *tables = AMS_GROW(&result->arena, result->tables, result->count, ResultTable);
    if (!tables) {
        return NULL;
    }
    result->tables = tables;
    tables[result->count] = (ResultTable){.name = ams_copy_text(&result->arena, name),
                                          .title = ams_copy_text(&result->arena, title),
                                          .showing = showing,
                                          .table = ams_table_create()};
    return tables[result->count++].table;
}

ResultTable *ams_result_entry(const ams_result *result, const char *name) {
    for (size_t i = 0; i < ams_result_table_count(result); i++) {
        if (!name || strcmp(result->tables[i].name, name) == 0) {
            return &result->tables[i];
        }
    }
    return NULL;
}

ams_table *ams_result_continue(ams_result *result, const char *name, const char *title,
                               const char *columns) {
    const ResultTable *entry = ams_result_entry(result, name);
    if (entry) {
        return entry->table;
    }
    ams_table *table = ams_result_add(result, name, SHOW_ON_REQUEST, title);
    ams_table_add_columns(table, columns);
    return table;
}

void ams_result_mark_details(ams_result *result, const char *name, size_t columns) {
    ResultTable *entry = ams_result_entry(result, name);
    if (entry) {
        entry->detail_columns = columns;
    }
}

void ams_result_promote(ams_result *result, const char *name) {
    ResultTable *entry = ams_result_entry(result, name);
    if (entry) {
        ResultTable promoted = *entry;
        memmove(result->tables + 1, result->tables,
                (size_t)(entry - result->tables) * sizeof *entry);
        result->tables[0] = promoted;
    }
}

ams_status ams_result_status(const ams_result *result) {
    if (!result) {
        return AMS_ERROR_MEMORY;
    }
    for (size_t i = 0; i < result->count; i++) {
        AMS_TRY(ams_table_status(result->tables[i].table));
    }
    return ams_arena_status(&result->arena);
}

ams_status ams_result_deliver(Job *job, ams_status status, ams_result *result,
                              ams_result **output) {
    status = ams_job_end(job, ams_result_status(result) ? AMS_ERROR_MEMORY : status);
    if (status == AMS_OK) {
        *output = result;
    } else {
        ams_result_free(result);
    }
    return status;
}

size_t ams_result_table_count(const ams_result *result) {
    return result ? result->count : 0;
}

const char *ams_result_table_name(const ams_result *result, size_t index) {
    return index < ams_result_table_count(result) ? result->tables[index].name : NULL;
}

const ams_table *ams_result_table(const ams_result *result, const char *name) {
    const ResultTable *entry = ams_result_entry(result, name);
    return entry ? entry->table : NULL;
}

size_t ams_result_warning_count(const ams_result *result) {
    return result ? result->warnings.count : 0;
}

const char *ams_result_warning_code(const ams_result *result, size_t index) {
    return index < ams_result_warning_count(result) ? result->warnings.items[index].code : NULL;
}

const char *ams_result_warning_message(const ams_result *result, size_t index) {
    return index < ams_result_warning_count(result) ? result->warnings.items[index].message : NULL;
}
