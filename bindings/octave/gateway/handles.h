/* The library's objects, which the host knows only by integer ids. An id is never used twice, so a
 * stale one finds nothing. */
#ifndef AMS_OCTAVE_HANDLES_H
#define AMS_OCTAVE_HANDLES_H

#include <mex.h>
#include <stdbool.h>

/* Each type is the letter that stands for it in an action's signature. */
typedef enum {
    HANDLE_DATASET = 'D',
    HANDLE_EXPLAINER = 'E',
    HANDLE_DESIGN = 'G',
    HANDLE_MODEL = 'M',
    HANDLE_OPTIONS = 'O',
    HANDLE_RESULT = 'R',
    HANDLE_TABLE = 'T'
} HandleType;

/* Frees an object that has no id. */
void object_free(HandleType type, void *object);

/* Takes the object over, and gives its id; after a failure, it is still the caller's. */
bool handle_add(HandleType type, void *object, mxArray **id);

/* Fails unless the id is that of a live object of this type. */
bool handle_get(const mxArray *id, HandleType type, void **object);

/* The object of any type with this id, or NULL. */
void *handle_find(const mxArray *id);

/* Does nothing for a stale id, since a destructor may run twice. */
void handle_free(const mxArray *id);

void handles_free_all(void);
size_t handle_count(void);

#endif
