/* Warnings travel with the data: from a table to its dataset, to a model, to a result. */
#ifndef AMS_BASE_WARNINGS_H
#define AMS_BASE_WARNINGS_H

#include "base/text.h"

typedef struct {
    const char *code; /* stable, and listed on the page of docs/ for its topic */
    const char *message;
} Warning;

/* Start from {.arena = ...}. */
typedef struct {
    Arena *arena;
    Warning *items;
    size_t count;
} Warnings;

/* Adds a warning unless it is there already. A NULL list discards it. */
void ams_warn(Warnings *warnings, const char *code, const char *format, ...) AMS_PRINTF(3, 4);

void ams_warnings_add_all(Warnings *warnings, const Warnings *others);

#endif
