#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* GCC and Clang each have their own way to say that AddressSanitizer is on. */
#if defined(__SANITIZE_ADDRESS__)
#define ADDRESSES_CHECKED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESSES_CHECKED
#endif
#endif

#ifdef ADDRESSES_CHECKED
#include <sanitizer/asan_interface.h>
enum { BLOCK_SIZE = 0 }; /* a block for each allocation, so that overruns are seen */
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
enum { BLOCK_SIZE = 32768 };
#endif
enum { CACHE_LINE = 64, FIRST_CAPACITY = 8 };

struct ArenaBlock {
    ArenaBlock *older;
};

static size_t alignment_for(size_t bytes, size_t size) {
    if (size == 1) {
        return 1;
    }
    return bytes >= CACHE_LINE ? CACHE_LINE : _Alignof(max_align_t);
}

static size_t padding(const char *address, size_t alignment) {
    return -(uintptr_t)address & (alignment - 1);
}

static void *fail(Arena *arena) {
    arena->failed = true;
    return NULL;
}

void *ams_arena_alloc(Arena *arena, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / 4 / size) {
        return fail(arena);
    }
    size_t bytes = count * size;
    size_t alignment = alignment_for(bytes, size);
    bool needs_block = !arena->next || padding(arena->next, alignment) + bytes > arena->left;
    if (needs_block) {
        size_t room = bytes + alignment > BLOCK_SIZE ? bytes + alignment : BLOCK_SIZE;
        ArenaBlock *block = malloc(sizeof *block + room);
        if (!block) {
            return fail(arena);
        }
        block->older = arena->blocks;
        arena->blocks = block;
        arena->next = (char *)(block + 1);
        arena->left = room;
    }
    size_t skipped = padding(arena->next, alignment);
    char *memory = arena->next + skipped;
    arena->next = memory + bytes;
    arena->left -= skipped + bytes;
    if (BLOCK_SIZE == 0 && needs_block) {
        /* What alignment left over would hide a short overrun. */
        ASAN_POISON_MEMORY_REGION(memory - skipped, skipped);
        ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
        arena->left = 0;
    }
    return memset(memory, 0, bytes);
}

void *ams_arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = ams_arena_alloc(arena, count, size);
    if (copy && count > 0) {
        memcpy(copy, items, count * size);
    }
    return copy;
}

void *ams_arena_grow(Arena *arena, void *items, size_t count, size_t size) {
    bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full) {
        return items;
    }
    void *larger = ams_arena_alloc(arena, count ? 2 * count : FIRST_CAPACITY, size);
    if (larger && count > 0) {
        memcpy(larger, items, count * size);
    }
    return larger;
}

Arena ams_arena_over(void *buffer, size_t size) {
    return (Arena){.next = buffer, .left = size};
}

void ams_arena_rewind(Arena *arena, Arena mark) {
    while (arena->blocks != mark.blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->older;
        free(block);
    }
    arena->next = mark.next;
    arena->left = mark.left;
}

void ams_arena_adopt(Arena *arena, Arena *other) {
    ArenaBlock **end = &other->blocks;
    while (*end) {
        end = &(*end)->older;
    }
    *end = arena->blocks;
    arena->blocks = other->blocks;
    arena->failed |= other->failed;
    *other = (Arena){0};
}

void ams_arena_free(Arena *arena) {
    ams_arena_rewind(arena, (Arena){0});
}
