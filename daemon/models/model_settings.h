// The owner's models.json, read and checked, on top of the one that is built in.
#pragma once

#include "common/array.h"
#include "common/table.h"
#include "world/compound.h"

enum { MODEL_SETTINGS_BYTES_LIMIT = 16 << 20, MODEL_WARNINGS_LIMIT = 100 };

// A number that the file leaves out is NaN, as is the x of such a vector.
struct model_setting {
    int32_t model;
    enum shape_kind shape; // SHAPE_HULL stands for "model" and "hollow".
    bool hollow;
    struct compound *compound; // For SHAPE_COMPOUND. The settings own it.
    uint32_t axis;
    double radius, height;
    vec3 size, offset;
    vec3 rotation; // This and the next are of a part.
    double density;
    double mass, friction, bounce, linear_damping, angular_damping, rolling_friction, buoyancy, drag,
        sync_error;
    double rolling_resistance, air_drag, lift;
    uint32_t in_game; // IN_GAME_ flags; 0 if the file leaves it out.
};

// All zeros is empty.
struct model_settings {
    ARRAY(struct model_setting) entries;
    struct table by_model;
};

// Takes one line for the log. Users' text in it is already escaped.
typedef void warning_sink(void *context, const char *warning);

// The text of client-pawn/models.json.
extern const char built_in_models[];

// Each bad entry gets a warning, as does a file that cannot be read or parsed. A missing one gets it only if
// `required`. False after any warning.
bool model_settings_read(struct model_settings *settings, const char *path, bool required, warning_sink *warn,
                         void *context);

// Adds the built-in entries for the ids that have none yet.
void model_settings_add_built_in(struct model_settings *settings);
void model_settings_free(struct model_settings *settings);

// A setting with nothing given, if the file has none for that model.
struct model_setting model_settings_get(const struct model_settings *settings, int32_t model);
