#include "base/warnings.h"

#include <string.h>

void ams_warn(Warnings *warnings, const char *code, const char *format, ...) {
    if (!warnings) {
        return;
    }
    Text text = {.arena = warnings->arena};
    va_list arguments;
    va_start(arguments, format);
    ams_text_vadd(&text, format, arguments);
    va_end(arguments);
    const char *message = ams_text_string(&text);
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->items[i].message, message) == 0) {
            return;
        }
    }
    Warning *items = AMS_GROW(warnings->arena, warnings->items, warnings->count, Warning);
    if (items) {
        items[warnings->count++] = (Warning){ams_copy_text(warnings->arena, code), message};
        warnings->items = items;
    }
}

void ams_warnings_add_all(Warnings *warnings, const Warnings *others) {
    for (size_t i = 0; i < others->count; i++) {
        ams_warn(warnings, others->items[i].code, "%s", others->items[i].message);
    }
}
