/* The arguments and outputs of an action. They are copies, since the action outlasts the host's
 * arrays. A value's type is a letter of the action's signature: a HandleType, or one of these. */
#ifndef AMS_OCTAVE_VALUES_H
#define AMS_OCTAVE_VALUES_H

#include <amsurrogate.h>
#include <mex.h>
#include <stdbool.h>

enum { VALUE_NUMBER = 'n', VALUE_NUMBERS = 'v', VALUE_TEXT = 's', VALUE_TEXTS = 'l' };

typedef struct {
    union {
        double number;
        double *numbers;
        char *text;
        char **texts;
        void *object;
        ams_dataset *dataset;
        ams_design *design;
        ams_explainer *explainer;
        ams_model *model;
        ams_options *options;
        ams_result *result;
        ams_table *table;
    };
    size_t count; /* of numbers or texts */
} Value;

/* Fills a zeroed value, which needs freeing even after a failure. For a handle or a text, [] is
 * NULL. */
bool input_from_host(char type, const mxArray *array, Value *value);
void input_free(char type, Value *value);

/* An object passes to its new handle; anything else is copied. */
bool output_to_host(char type, Value *value, mxArray **array);
void output_free(char type, Value *value);

mxArray *numbers_to_host(const double *numbers, size_t count);

#endif
