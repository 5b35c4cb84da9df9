#include "text.h"

#include "failure.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char *host_encoding(void) {
    return sizeof(mxChar) == 1 ? "UTF-8" : "UTF-16LE";
}

typedef struct {
    char *next;
    size_t left; /* bytes */
} Cursor;

/* Advances both cursors, up to the first character that is not valid. */
static void convert(const char *from, const char *to, Cursor *in, Cursor *out) {
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter != -1) {
        iconv(converter, &in->next, &in->left, &out->next, &out->left);
        iconv_close(converter);
    }
}

bool text_from_host(const mxArray *array, char **text) {
    enum { MOST_BYTES_PER_UNIT = 3 };
    size_t length = array ? mxGetNumberOfElements(array) : 0;
    if (!array || !mxIsChar(array) || (length > 0 && mxGetM(array) != 1)) {
        return fail("argument", "expected one row of text");
    }
    *text = calloc(length + 1, MOST_BYTES_PER_UNIT);
    if (!*text) {
        return fail_for_memory();
    }
    Cursor in = {(char *)mxGetChars(array), length * sizeof(mxChar)};
    Cursor out = {*text, length * MOST_BYTES_PER_UNIT};
    convert(host_encoding(), "UTF-8", &in, &out);
    if (in.left > 0) {
        return fail("data", "the text after \"%s\" is not Unicode; convert it with native2unicode",
                    *text);
    }
    return *text + strlen(*text) == out.next ||
           fail("data", "there is a NUL character after \"%s\"; remove it", *text);
}

mxArray *text_to_host(const char *text) {
    if (!text || !*text) {
        return mxCreateString("");
    }
    Cursor in = {(char *)text, strlen(text)};
    mxChar *units = mxCalloc(in.left, sizeof(mxChar));
    Cursor out = {(char *)units, in.left * sizeof(mxChar)};
    convert("UTF-8", host_encoding(), &in, &out);
    while (in.left > 0) {
        *(mxChar *)out.next = '?';
        out = (Cursor){out.next + sizeof(mxChar), out.left - sizeof(mxChar)};
        in = (Cursor){in.next + 1, in.left - 1};
        convert("UTF-8", host_encoding(), &in, &out);
    }
    size_t length = (size_t)((mxChar *)out.next - units);
    mxArray *array = mxCreateCharArray(2, (const mwSize[]){1, (mwSize)length});
    memcpy(mxGetChars(array), units, length * sizeof(mxChar));
    mxFree(units);
    return array;
}
