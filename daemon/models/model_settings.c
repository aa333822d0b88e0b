#include "daemon/models/model_settings.h"

#include "common/error.h"
#include "common/rotation.h"
#include "common/text.h"
#include "daemon/settings/text_file.h"

#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum model_key_type { KEY_IGNORED, KEY_SHAPE, KEY_AXIS, KEY_IN_GAME, KEY_PARTS, KEY_NUMBER, KEY_VECTOR };

struct model_key {
    const char *name;
    enum model_key_type type;
    size_t offset;
    double lowest, highest;
};

#define KEY(name, type, lowest, highest) \
    { #name, type, offsetof(struct model_setting, name), lowest, highest }

// A part takes those before `in_game`, and a model those from `name` on.
enum { FIRST_MODEL_KEY = 2, PART_KEYS = 9 };

static const struct model_key KEYS[] = {
    KEY(rotation, KEY_VECTOR, -360, 360),
    KEY(density, KEY_NUMBER, DENSITY_LOWEST, DENSITY_LIMIT),
    {"name", KEY_IGNORED},
    {"shape", KEY_SHAPE},
    {"axis", KEY_AXIS},
    KEY(radius, KEY_NUMBER, SIZE_LOWEST / 2, SIZE_LIMIT / 2),
    KEY(height, KEY_NUMBER, SIZE_LOWEST, SIZE_LIMIT),
    KEY(size, KEY_VECTOR, SIZE_LOWEST, SIZE_LIMIT),
    KEY(offset, KEY_VECTOR, -SIZE_LIMIT, SIZE_LIMIT),
    {"in_game", KEY_IN_GAME},
    {"parts", KEY_PARTS},
    KEY(mass, KEY_NUMBER, MASS_LOWEST, MASS_LIMIT),
    KEY(friction, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(bounce, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(linear_damping, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(angular_damping, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(rolling_friction, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(rolling_resistance, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(air_drag, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(lift, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(buoyancy, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(drag, KEY_NUMBER, 0, NUMBER_LIMIT),
    KEY(sync_error, KEY_NUMBER, 1e-9, NUMBER_LIMIT),
};

static void *value_of(struct model_setting *setting, const struct model_key *key) {
    return (char *)setting + key->offset;
}

static struct model_setting blank_setting(int32_t model) {
    struct model_setting setting = {.model = model, .shape = SHAPE_HULL, .axis = 2};
    for (const struct model_key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        if (key->type == KEY_NUMBER)
            *(double *)value_of(&setting, key) = NAN;
        else if (key->type == KEY_VECTOR)
            *(vec3 *)value_of(&setting, key) = v3_splat(NAN);
    }
    return setting;
}

static bool read_number(const cJSON *json, const struct model_key *key, double *value, struct error *error) {
    if (!cJSON_IsNumber(json))
        return fail(error, "\"%s\" takes %s, without quotes", key->name,
                    key->type == KEY_VECTOR ? "three numbers" : "a number");
    *value = json->valuedouble;
    if (*value < key->lowest)
        return fail(error, "\"%s\" is %g, and must be at least %g", key->name, *value, key->lowest);
    if (!(*value <= key->highest))
        return fail(error, "\"%s\" is %g, and must be at most %g", key->name, *value, key->highest);
    return true;
}

static bool read_vector(const cJSON *json, const struct model_key *key, vec3 *value, struct error *error) {
    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != 3)
        return fail(error, "\"%s\" takes three numbers in brackets", key->name);
    return read_number(cJSON_GetArrayItem(json, 0), key, &value->x, error) &&
           read_number(cJSON_GetArrayItem(json, 1), key, &value->y, error) &&
           read_number(cJSON_GetArrayItem(json, 2), key, &value->z, error);
}

// The position of a string among `words`, or -1.
static int find_word(const cJSON *json, const char *const *words, size_t count) {
    for (size_t i = 0; cJSON_IsString(json) && i < count; i++)
        if (strcmp(json->valuestring, words[i]) == 0)
            return (int)i;
    return -1;
}

static bool read_in_game(const cJSON *json, uint32_t *flags, struct error *error) {
    static const char *const words[] = {"moves", "smashes", "explodes", "solid", "not_solid"};
    static const uint32_t meanings[] = {IN_GAME_MOVES | IN_GAME_SOLID, IN_GAME_SMASHES | IN_GAME_SOLID,
                                        IN_GAME_EXPLODES | IN_GAME_SOLID, IN_GAME_SOLID, IN_GAME_NOT_SOLID};
    bool known = cJSON_IsArray(json) && json->child;
    for (const cJSON *item = json->child; known && item; item = item->next) {
        int word = find_word(item, words, COUNT_OF(words));
        known = word >= 0;
        *flags |= known ? meanings[word] : 0;
    }
    if (!known)
        return fail(error, "\"in_game\" takes one or more of \"moves\", \"smashes\", \"explodes\", \"solid\" "
                           "and \"not_solid\", in lower case and in brackets");
    return *flags == IN_GAME_NOT_SOLID || !(*flags & IN_GAME_NOT_SOLID) ||
           fail(error, "\"in_game\" has \"not_solid\", which goes with no other word");
}

static bool read_shape(const cJSON *json, bool of_part, struct model_setting *setting, struct error *error) {
    static const char *const words[] = {"capsule", "sphere", "box",     "cylinder",
                                        "model",   "hollow", "compound"};
    static const enum shape_kind shapes[] = {SHAPE_CAPSULE, SHAPE_SPHERE, SHAPE_BOX,     SHAPE_CYLINDER,
                                             SHAPE_HULL,    SHAPE_HULL,   SHAPE_COMPOUND};
    enum { PART_WORDS = 4, HOLLOW_WORD = 5 };
    int word = find_word(json, words, of_part ? PART_WORDS : COUNT_OF(words));
    if (word < 0 || (!of_part && shapes[word] == SHAPE_CAPSULE))
        return fail(error, "\"shape\" must be %s, in lower case",
                    of_part ? "\"sphere\", \"box\", \"cylinder\" or \"capsule\""
                            : "\"model\", \"sphere\", \"box\", \"cylinder\", \"hollow\" or \"compound\"");
    setting->shape = shapes[word];
    setting->hollow = word == HOLLOW_WORD;
    return true;
}

static bool read_members(const cJSON *json, bool of_part, struct model_setting *setting, struct error *error);

// Unlike a model, a part has nothing to take its sizes from.
static bool read_part(const cJSON *json, struct shape_part *part, struct error *error) {
    struct model_setting given = blank_setting(0);
    if (!read_members(json, true, &given, error))
        return false;
    bool box = given.shape == SHAPE_BOX, ball = given.shape == SHAPE_SPHERE;
    if (given.shape == SHAPE_HULL)
        return fail(error, "it has no \"shape\"");
    if (isnan(given.size.x) == box || isnan(given.radius) != box || isnan(given.height) != (box || ball))
        return fail(error, "that shape is measured by %s alone",
                    box    ? "\"size\""
                    : ball ? "\"radius\""
                           : "\"radius\" and \"height\"");
    double width = 2 * given.radius, length = ball ? width : given.height;
    struct shape_spec spec = {given.shape, given.size, isnan(given.offset.x) ? v3_splat(0) : given.offset,
                              given.axis};
    if (!box)
        spec.size = v3(spec.axis == 0 ? length : width, spec.axis == 1 ? length : width,
                       spec.axis == 2 ? length : width);
    *part = primitive_part(&spec, isnan(given.rotation.x) ? quat_identity() : quat_from_euler(given.rotation),
                           isnan(given.density) ? 1 : given.density);
    return true;
}

static bool read_parts(const cJSON *json, struct model_setting *setting, struct error *error) {
    struct shape_part parts[COMPOUND_PARTS_LIMIT];
    size_t count = 0;
    if (!cJSON_IsArray(json) || !json->child || cJSON_GetArraySize(json) > COMPOUND_PARTS_LIMIT)
        return fail(error, "\"parts\" takes from 1 to %d objects, in brackets", COMPOUND_PARTS_LIMIT);
    for (const cJSON *item = json->child; item; item = item->next)
        if (!read_part(item, &parts[count++], error))
            return fail(error, "part %d: %s", (int)count, error->text);
    setting->compound = compound_create(&(struct compound_spec){{parts, count}}, NULL, error);
    return setting->compound;
}

static bool read_value(const cJSON *json, const struct model_key *key, bool of_part,
                       struct model_setting *setting, struct error *error) {
    static const char *const axis_words[] = {"x", "y", "z"};
    int word;
    switch (key->type) {
    case KEY_SHAPE:
        return read_shape(json, of_part, setting, error);
    case KEY_PARTS:
        return read_parts(json, setting, error);
    case KEY_AXIS:
        word = find_word(json, axis_words, COUNT_OF(axis_words));
        if (word < 0)
            return fail(error, "\"axis\" must be \"x\", \"y\" or \"z\", in lower case");
        setting->axis = (uint32_t)word;
        return true;
    case KEY_IN_GAME:
        return read_in_game(json, &setting->in_game, error);
    case KEY_NUMBER:
        return read_number(json, key, value_of(setting, key), error);
    case KEY_VECTOR:
        return read_vector(json, key, value_of(setting, key), error);
    default:
        return true;
    }
}

static bool read_members(const cJSON *json, bool of_part, struct model_setting *setting,
                         struct error *error) {
    if (!cJSON_IsObject(json))
        return fail(error, "its settings must be an object, in braces");
    bool seen[COUNT_OF(KEYS)] = {0};
    for (const cJSON *member = json->child; member; member = member->next) {
        size_t index = of_part ? 0 : FIRST_MODEL_KEY, end = of_part ? PART_KEYS : COUNT_OF(KEYS);
        while (index < end && strcmp(KEYS[index].name, member->string) != 0)
            index++;
        char name[64];
        if (index == end)
            return fail(error, "unknown key \"%s\"", text_escape(name, sizeof name, member->string));
        if (seen[index] && KEYS[index].type != KEY_IGNORED)
            return fail(error, "\"%s\" is given twice", KEYS[index].name);
        seen[index] = true;
        if (!read_value(member, &KEYS[index], of_part, setting, error))
            return false;
    }
    return true;
}

static bool check_parts(const struct model_setting *setting, struct error *error) {
    if ((setting->shape == SHAPE_COMPOUND) != (setting->compound != NULL))
        return fail(error, "\"parts\" and \"shape\": \"compound\" go together");
    return !setting->compound ||
           (isnan(setting->radius) && isnan(setting->height) && isnan(setting->size.x) &&
            isnan(setting->offset.x)) ||
           fail(error, "a compound's sizes and offsets belong in its \"parts\"");
}

static bool read_model_id(const char *text, int32_t *model) {
    const char *digits = text + (text[0] == '-');
    size_t length = strlen(digits);
    if (length == 0 || length > 10 || strspn(digits, "0123456789") != length)
        return false;
    long long value = strtoll(text, NULL, 10);
    *model = (int32_t)value;
    return value == *model;
}

static bool read_entry(struct model_settings *settings, const cJSON *entry, struct error *error) {
    int32_t model;
    if (!read_model_id(entry->string, &model))
        return fail(error, "that is not a decimal model id");
    if (table_get(&settings->by_model, (uint32_t)model) != TABLE_ABSENT)
        return fail(error, "an earlier entry has the same id, and stays");

    struct model_setting setting = blank_setting(model);
    if (!read_members(entry, false, &setting, error) || !check_parts(&setting, error)) {
        compound_destroy(setting.compound);
        return false;
    }
    table_set(&settings->by_model, (uint32_t)model, (uint32_t)settings->entries.count);
    array_push(&settings->entries, setting);
    return true;
}

struct warnings {
    const char *path;
    warning_sink *sink;
    void *context;
};

PRINTF_LIKE(2, 3) static void warn_about(const struct warnings *warnings, const char *format, ...) {
    char path[512], detail[1200], line[1800];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "%s: %s", text_escape(path, sizeof path, warnings->path), detail);
    warnings->sink(warnings->context, line);
}

static bool read_entries(struct model_settings *settings, const cJSON *json,
                         const struct warnings *warnings) {
    int skipped = 0;
    for (const cJSON *entry = json->child; entry; entry = entry->next) {
        struct error error;
        char key[64];
        if (!read_entry(settings, entry, &error) && ++skipped <= MODEL_WARNINGS_LIMIT)
            warn_about(warnings, "model \"%s\" is skipped: %s", text_escape(key, sizeof key, entry->string),
                       error.text);
    }
    if (skipped > MODEL_WARNINGS_LIMIT)
        warn_about(warnings, "%d more models are skipped", skipped - MODEL_WARNINGS_LIMIT);
    return skipped == 0;
}

bool model_settings_read(struct model_settings *settings, const char *path, bool required, warning_sink *warn,
                         void *context) {
    if (!required && access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    struct warnings warnings = {path, warn, context};
    struct error error;
    char *text = text_file_read_up_to(path, MODEL_SETTINGS_BYTES_LIMIT, &error);
    // That is what a failed save leaves, and a reload must not take it for a wish to have no models.
    if (text && !text[strspn(text, " \t\r\n")]) {
        error_set(&error, "it is empty; one with no models holds {}");
        free(text);
        text = NULL;
    }
    cJSON *json = text_file_parse_json(text, &error);
    bool good =
        json && (cJSON_IsObject(json) || fail(&error, "it must hold one object whose keys are model ids"));
    if (good)
        good = read_entries(settings, json, &warnings);
    else
        warn_about(&warnings, "the file is skipped: %s", error.text);
    cJSON_Delete(json);
    return good;
}

void model_settings_add_built_in(struct model_settings *settings) {
    struct error error;
    cJSON *json = text_file_parse_json(strdup(built_in_models), &error);
    assert(json);
    // An id that the owner has given is refused as a repeat.
    for (const cJSON *entry = json->child; entry; entry = entry->next)
        read_entry(settings, entry, &error);
    cJSON_Delete(json);
}

void model_settings_free(struct model_settings *settings) {
    ARRAY_EACH (setting, &settings->entries)
        compound_destroy(setting->compound);
    array_free(&settings->entries);
    table_free(&settings->by_model);
}

struct model_setting model_settings_get(const struct model_settings *settings, int32_t model) {
    uint32_t index = table_get(&settings->by_model, (uint32_t)model);
    return index == TABLE_ABSENT ? blank_setting(model) : settings->entries.items[index];
}
