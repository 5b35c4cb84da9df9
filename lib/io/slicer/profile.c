#include "io/slicer/profile.h"

#include <string.h>

const char *const ams_preset_types[] = {"process", "filament", "machine"};
const char *const ams_preset_id_keys[] = {"print_settings_id", "filament_settings_id",
                                          "printer_settings_id"};

static const char *plain_text(const Json *value) {
    return value->type == JSON_TEXT || value->type == JSON_NUMBER ? value->text : "";
}

const char *ams_profile_text(Arena *arena, const Profile *profile, const char *key) {
    const Json *value = ams_json_member(profile->settings, key);
    if (!value || value->type != JSON_LIST) {
        return value ? plain_text(value) : NULL;
    }
    Text items = {.arena = arena};
    for (size_t i = 0; i < value->length; i++) {
        ams_text_add(&items, "%s%s", i > 0 ? "," : "", plain_text(value->items[i]));
    }
    return ams_text_string(&items);
}

const char *ams_profile_value(Arena *arena, const Profile *profile, const char *key) {
    const char *text = ams_profile_text(arena, profile, key);
    if (!text) {
        return NULL;
    }
    bool is_quoted = *text == '"';
    return ams_copy_trimmed(arena, text + is_quoted,
                            strcspn(text + is_quoted, is_quoted ? "\"" : ",;"));
}

static void add_copy(Arena *arena, Json *parent, const char *key, const Json *value) {
    ams_json_add(arena, parent, key, value ? AMS_COPY(arena, value, 1, Json) : NULL);
}

Profile ams_profile_copy(Arena *arena, const Profile *profile) {
    Profile copy = *profile;
    copy.settings = ams_json_new(arena, JSON_OBJECT, NULL);
    for (size_t i = 0; profile->settings && i < profile->settings->length; i++) {
        add_copy(arena, copy.settings, profile->settings->items[i]->name,
                 profile->settings->items[i]);
    }
    return copy;
}

void ams_profile_put(Arena *arena, Profile *profile, const char *key, const Json *value) {
    Json *own = ams_json_member(profile->settings, key);
    if (own && value) {
        *own = *value;
        own->name = key;
    } else {
        add_copy(arena, profile->settings, key, value);
    }
}

void ams_profile_put_text(Arena *arena, Profile *profile, const char *key, const char *text) {
    ams_profile_put(arena, profile, key, ams_json_new(arena, JSON_TEXT, text));
}

void ams_profile_remove(Profile *profile, const char *key) {
    Json *settings = profile->settings;
    size_t kept = 0;
    for (size_t i = 0; settings && i < settings->length; i++) {
        if (strcmp(settings->items[i]->name, key) != 0) {
            settings->items[kept++] = settings->items[i];
        }
    }
    if (settings) {
        settings->length = kept;
    }
}

static const char *escaped(Arena *arena, const char *text) {
    Text out = {.arena = arena};
    for (; *text; text++) {
        if (strchr("\n\r\\", *text)) {
            ams_text_add(&out, "\\%c", *text == '\n' ? 'n' : *text == '\r' ? 'r' : '\\');
        } else {
            ams_text_append(&out, text, 1);
        }
    }
    return ams_text_string(&out);
}

const char *ams_profile_unescape(Arena *arena, const char *text) {
    Text out = {.arena = arena};
    for (; *text; text++) {
        bool is_escaped = *text == '\\' && text[1];
        text += is_escaped;
        ams_text_append(&out,
                        is_escaped && *text == 'n'   ? "\n"
                        : is_escaped && *text == 'r' ? "\r"
                                                     : text,
                        1);
    }
    return ams_text_string(&out);
}

static const char *quoted(Arena *arena, const char *text) {
    Text out = {.arena = arena};
    for (text = escaped(arena, text); *text; text++) {
        ams_text_append(&out, *text == '"' ? "\\\"" : text, *text == '"' ? 2 : 1);
    }
    return ams_format(arena, "\"%s\"", ams_text_string(&out));
}

/* PrusaSlicer lists numbers with commas, and a filament's texts with semicolons. */
static const char *prusa_value(Arena *arena, const char *key, const char *earlier,
                               const char *value) {
    double number = 0;
    bool is_number = ams_number_parse(value, &number);
    if (!is_number && strncmp(key, "filament_", strlen("filament_")) != 0) {
        return escaped(arena, value);
    }
    const char *separator = is_number ? "," : ";";
    const char *item = strpbrk(value, " \t\r\n\\\";") ? quoted(arena, value) : value;
    Text list = {.arena = arena};
    ams_text_add(&list, "%s", item);
    for (; earlier && *earlier != '"' && (earlier = strchr(earlier, *separator)); earlier++) {
        ams_text_add(&list, "%s%s", separator, item);
    }
    return ams_text_string(&list);
}

void ams_profile_set(Arena *arena, Profile *profile, const char *key, const char *value,
                     bool is_list) {
    const Json *earlier = ams_json_member(profile->settings, key);
    if (profile->slicer == SLICER_PRUSA) {
        value = prusa_value(arena, key, earlier ? earlier->text : NULL, value);
    }
    if (profile->slicer == SLICER_PRUSA || (earlier ? earlier->type != JSON_LIST : !is_list)) {
        ams_profile_put_text(arena, profile, key, value);
        return;
    }
    Json *list = ams_json_new(arena, JSON_LIST, NULL);
    for (size_t i = 0; i < ams_max_size(1, earlier ? earlier->length : 1); i++) {
        ams_json_add(arena, list, NULL, ams_json_new(arena, JSON_TEXT, value));
    }
    ams_profile_put(arena, profile, key, list);
}

void ams_profile_write(Text *out, const Profile *profile, const char *margin) {
    const Json *settings = profile->settings;
    if (settings && profile->slicer == SLICER_ORCA) {
        ams_json_write(out, settings);
        return;
    }
    ams_text_add(out, "%sgenerated by amsurrogate %s\n\n", *margin ? margin : "# ", ams_version());
    for (size_t i = 0; settings && i < settings->length; i++) {
        ams_text_add(out, "%s%s = %s\n", margin, settings->items[i]->name,
                     settings->items[i]->text);
    }
}
