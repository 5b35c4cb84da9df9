/* Memory that is freed all at once. A failure is remembered, so a function may make several
 * allocations and check ams_arena_status() once before it uses them. */
#ifndef AMS_BASE_ARENA_H
#define AMS_BASE_ARENA_H

#include "amsurrogate.h"

#include <stdbool.h>

typedef struct ArenaBlock ArenaBlock;

/* {0} is an empty arena. A copy of the struct is a mark to rewind to. */
typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t left;
    bool failed;
} Arena;

/* Zeroed, aligned memory; NULL on failure. A count of 0 is not a failure. */
void *ams_arena_alloc(Arena *arena, size_t count, size_t size);
#define AMS_NEW(arena, count, type) ((type *)ams_arena_alloc(arena, count, sizeof(type)))

void *ams_arena_copy(Arena *arena, const void *items, size_t count, size_t size);
#define AMS_COPY(arena, items, count, type)                                                        \
    ((type *)ams_arena_copy(arena, items, count, sizeof(type)))

/* Returns `items` with room for one more, moved if need be; NULL on failure. The array must have
 * grown from NULL by this function alone, since its capacity is implied by its count. */
void *ams_arena_grow(Arena *arena, void *items, size_t count, size_t size);
#define AMS_GROW(arena, items, count, type)                                                        \
    ((type *)ams_arena_grow(arena, items, count, sizeof(type)))

static inline ams_status ams_arena_status(const Arena *arena) {
    return arena->failed ? AMS_ERROR_MEMORY : AMS_OK;
}

/* An arena that uses the caller's buffer before it turns to the heap. */
Arena ams_arena_over(void *buffer, size_t size);

/* Frees what was allocated since `mark` was copied from the arena. */
void ams_arena_rewind(Arena *arena, Arena mark);

/* Moves all of `other`, a failure included, into `arena`. */
void ams_arena_adopt(Arena *arena, Arena *other);

void ams_arena_free(Arena *arena);

#endif
