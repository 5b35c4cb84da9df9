#include "values.h"

#include "failure.h"
#include "handles.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool is_real(const mxArray *array) {
    return mxIsDouble(array) && !mxIsComplex(array) && !mxIsSparse(array);
}

static bool is_null(const mxArray *array) {
    return mxIsDouble(array) && mxIsEmpty(array);
}

static bool read_number(const mxArray *array, Value *value) {
    if (!is_real(array) || mxGetNumberOfElements(array) != 1) {
        return fail("argument", "expected one real double");
    }
    value->number = mxGetScalar(array);
    return true;
}

static bool read_numbers(const mxArray *array, Value *value) {
    if (!is_real(array)) {
        return fail("argument", "expected an array of real doubles");
    }
    value->count = mxGetNumberOfElements(array);
    value->numbers = calloc(value->count + 1, sizeof(double));
    if (value->numbers && value->count > 0) {
        memcpy(value->numbers, mxGetData(array), value->count * sizeof(double));
    }
    return value->numbers || fail_for_memory();
}

static bool read_texts(const mxArray *array, Value *value) {
    if (!mxIsCell(array)) {
        return fail("argument", "expected a cell array of text");
    }
    size_t count = mxGetNumberOfElements(array);
    value->texts = calloc(count + 1, sizeof(char *));
    if (!value->texts) {
        return fail_for_memory();
    }
    value->count = count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = text_from_host(mxGetCell(array, (mwIndex)i), &value->texts[i]);
    }
    return ok;
}

bool input_from_host(char type, const mxArray *array, Value *value) {
    switch (type) {
    case VALUE_NUMBER:
        return read_number(array, value);
    case VALUE_NUMBERS:
        return read_numbers(array, value);
    case VALUE_TEXTS:
        return read_texts(array, value);
    case VALUE_TEXT:
        return is_null(array) || text_from_host(array, &value->text);
    default:
        return is_null(array) || handle_get(array, (HandleType)type, &value->object);
    }
}

void input_free(char type, Value *value) {
    for (size_t i = 0; type == VALUE_TEXTS && i < value->count; i++) {
        free(value->texts[i]);
    }
    if (type == VALUE_NUMBERS || type == VALUE_TEXT || type == VALUE_TEXTS) {
        free(value->object);
    }
}

mxArray *numbers_to_host(const double *numbers, size_t count) {
    mxArray *array = mxCreateDoubleMatrix((mwSize)count, 1, mxREAL);
    if (count > 0) {
        memcpy(mxGetData(array), numbers, count * sizeof(double));
    }
    return array;
}

bool output_to_host(char type, Value *value, mxArray **array) {
    if (type == VALUE_NUMBERS) {
        *array = numbers_to_host(value->numbers, value->count);
    } else if (type == VALUE_TEXT) {
        *array = text_to_host(value->text);
    } else if (handle_add((HandleType)type, value->object, array)) {
        value->object = NULL;
    } else {
        return false;
    }
    return true;
}

void output_free(char type, Value *value) {
    if (type == VALUE_NUMBERS) {
        free(value->numbers);
    } else if (type == VALUE_TEXT) {
        ams_text_free(value->text);
    } else {
        object_free((HandleType)type, value->object);
    }
}
