/* What the library's objects hold, as the host's structs. */
#ifndef AMS_OCTAVE_CONTENTS_H
#define AMS_OCTAVE_CONTENTS_H

#include <amsurrogate.h>
#include <mex.h>

/* The cell arrays `names` and `columns`; a name need not be fit for a field. A column is doubles,
 * or a cell array of text and numbers. */
mxArray *table_contents(const ams_table *table);

/* The cell arrays `names`, `tables`, and of the warnings, `codes` and `messages`. */
mxArray *result_contents(const ams_result *result);

/* `kind`, and the cell arrays `factors`, `targets` and `levels`. */
mxArray *model_contents(const ams_model *model);

#endif
