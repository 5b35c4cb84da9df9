/* Between the library's UTF-8 and the host's characters: UTF-8 in Octave, UTF-16 in MATLAB. */
#ifndef AMS_OCTAVE_TEXT_H
#define AMS_OCTAVE_TEXT_H

#include <mex.h>
#include <stdbool.h>

/* Copies a row of characters. The caller frees *text, even after a failure. */
bool text_from_host(const mxArray *array, char **text);

/* NULL gives ''. A byte that is not UTF-8, as a file's name may hold, becomes '?'. */
mxArray *text_to_host(const char *text);

#endif
