/* A slicer's settings: an INI file of PrusaSlicer's, a JSON preset of OrcaSlicer's or Bambu
 * Studio's, or those inside a project of either. Values are kept as the slicer spells them. */
#ifndef AMS_IO_SLICER_PROFILE_H
#define AMS_IO_SLICER_PROFILE_H

#include "io/archive/json.h"

typedef enum { SLICER_PRUSA, SLICER_ORCA } Slicer;

/* Orca keeps three kinds of preset apart. A project, and any file of PrusaSlicer's, is whole. */
typedef enum { PRESET_PROCESS, PRESET_FILAMENT, PRESET_MACHINE, PRESET_WHOLE } Preset;

typedef struct {
    const char *path;
    Slicer slicer;
    Preset preset;
    Json *settings; /* an object; NULL for no profile, which has no keys */
} Profile;

#define AMS_PRUSA_PROJECT_SETTINGS "Metadata/Slic3r_PE.config"
#define AMS_ORCA_PROJECT_SETTINGS "Metadata/project_settings.config"

/* Orca's names for each kind of preset, and for the key that holds a preset's name. */
extern const char *const ams_preset_types[PRESET_WHOLE];
extern const char *const ams_preset_id_keys[PRESET_WHOLE];

/* profile_read.c */
ams_status ams_profile_read(Job *job, const char *path, Profile *profile);

/* The length of the key, if a line is "key = value"; else 0. */
size_t ams_profile_key_length(const char *line);

/* profile.c. A failed allocation is left in the arena. */

/* All of a value, with a list's items joined by commas; or NULL. */
const char *ams_profile_text(Arena *arena, const Profile *profile, const char *key);

/* Its first item, which is for the first extruder; or NULL. */
const char *ams_profile_value(Arena *arena, const Profile *profile, const char *key);

/* A copy that can be changed. */
Profile ams_profile_copy(Arena *arena, const Profile *profile);

void ams_profile_put(Arena *arena, Profile *profile, const char *key, const Json *value);
void ams_profile_put_text(Arena *arena, Profile *profile, const char *key, const char *text);
void ams_profile_remove(Profile *profile, const char *key);

/* Sets a plain value for every extruder. `is_list` is for a key that Orca's profile lacks. */
void ams_profile_set(Arena *arena, Profile *profile, const char *key, const char *value,
                     bool is_list);

/* Plain text, from the form with backslashes that an INI file or G-code holds. */
const char *ams_profile_unescape(Arena *arena, const char *text);

/* As a file. Each line of PrusaSlicer's starts with `margin`. */
void ams_profile_write(Text *out, const Profile *profile, const char *margin);

#endif
