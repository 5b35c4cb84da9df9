/* Models as C source. A kind's `write_c` adds a function
 *
 *     static void NAME(const double *x, double *y)
 *
 * from encoded inputs to standardised outputs, and returns its name. It may use FACTORS, the array
 * label_counts, <math.h> and <stdint.h>. */
#ifndef AMS_MODELS_EXPORT_H
#define AMS_MODELS_EXPORT_H

#include "base/config.h"
#include "io/c_source.h"

extern const Action ams_export_action;

/* Adds such a function, with this body, and returns its name. */
const char *ams_c_function(CSource *source, const char *stem, const char *format, ...)
    AMS_PRINTF(3, 4);

/* Adds `spread_labels(x, columns)`, which does what ams_indicators() does. */
void ams_c_share_indicators(CSource *source);

#endif
