// a3dctl map build
#include "client-debug/map_output.h"
#include "common/rotation.h"
#include "common/system.h"
#include "common/text.h"
#include "map/bake/builder.h"
#include "map/bake/files.h"
#include "map/import/import.h"

#include <inttypes.h>
#include <string.h>

// Notes of one kind: how many are shown without --verbose, and how many the JSON lists.
enum { FEW_NOTES = 20, MOST_JSON_NOTES = 10000 };

#define PROGRESS_INTERVAL 0.25

static const struct {
    const char *label, *key;
} note_kinds[IMPORT_NOTE_KINDS] = {[IMPORT_NUMBERED] = {"numbered", "numbered"},
                                   [IMPORT_SKIPPED] = {"skipped", "skipped"},
                                   [IMPORT_PROBLEM] = {"warning", "warnings"}};

struct build {
    const char *output;
    ARRAY(struct import_input) inputs;
    ARRAY(const char *) mission_ipl;
    struct names paths; // Owns those of the inputs.
    struct import_options options;
    bool json, strict, force, verbose;
    size_t note_counts[IMPORT_NOTE_KINDS];
    cJSON *notes[IMPORT_NOTE_KINDS];
    double progress_shown_at;
};

static void print_note(const char *label, const char *where, const char *text) {
    char safe_where[2048], safe_text[2048];
    fprintf(stderr, "%s: %s%s%s\n", label, text_escape(safe_where, sizeof safe_where, where),
            *where && *text ? ": " : "", text_escape(safe_text, sizeof safe_text, text));
}

// A game has hundreds of small files, so they are named only now and then.
static void show_progress(struct build *build, const char *where, const char *text) {
    if (*where && !build->verbose && system_now() < build->progress_shown_at + PROGRESS_INTERVAL)
        return;
    build->progress_shown_at = system_now();
    if (*where)
        print_note(text, where, "");
    else
        fprintf(stderr, "%s\n", text);
}

static void take_note(void *context, enum import_note kind, const char *where, const char *text) {
    struct build *build = context;
    size_t number = ++build->note_counts[kind];
    if (kind == IMPORT_PROGRESS) {
        if (!build->json)
            show_progress(build, where, text);
        return;
    }
    if (kind == IMPORT_PROBLEM || (!build->json && (build->verbose || number <= FEW_NOTES)))
        print_note(note_kinds[kind].label, where, text);
    if (build->json && number <= MOST_JSON_NOTES) {
        cJSON *note = cJSON_CreateObject();
        map_add_text(note, "where", where);
        map_add_text(note, "text", text);
        cJSON_AddItemToArray(build->notes[kind], note);
    }
}

static bool read_place(const char *text, transform *place) {
    double numbers[6] = {0};
    int count = 0;
    for (char *end; count < 6; text = end + 1) {
        numbers[count] = strtod(text, &end);
        if (end == text || !(fabs(numbers[count++]) <= MAP_MAX_COORDINATE) || (*end && *end != ','))
            return false;
        if (!*end) {
            *place = transform_make(v3(numbers[0], numbers[1], numbers[2]),
                                    quat_from_euler(v3(numbers[3], numbers[4], numbers[5])));
            return count == 3 || count == 6;
        }
    }
    return false;
}

// [ID=]PATH[@PLACE], unless a file has that very name.
static bool read_input(struct build *build, const char *word, struct error *error) {
    struct import_input input = {0};
    const char *path = word, *place = NULL;
    if (file_kind(word) == FILE_MISSING) {
        char *end;
        long long id = strtoll(word, &end, 10);
        input.has_id = end > word && *end == '=';
        if (input.has_id && id != (int32_t)id)
            return fail(error, "%s: the id is too large", word);
        input.id = (int32_t)id;
        path = input.has_id ? end + 1 : word;
        place = strchr(path_name(path), '@');
        input.has_place = place;
        if (place && !read_place(place + 1, &input.place))
            return fail(error, "%s: after @ comes X,Y,Z or X,Y,Z,RX,RY,RZ", word);
    }
    char *own_path = text_format("%.*s", (int)(place ? (size_t)(place - path) : strlen(path)), path);
    array_push(&build->paths.list, own_path);
    input.path = own_path;
    array_push(&build->inputs, input);
    return true;
}

static bool read_flag(struct build *build, const char *word) {
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {{"--strict", &build->strict},
                 {"--keep-going", &build->options.keep_going},
                 {"--force", &build->force},
                 {"--verbose", &build->verbose}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(word, flags[i].name) == 0) {
            *flags[i].flag = true;
            return true;
        }
    }
    return false;
}

static bool read_command_line(struct build *build, struct map_arguments arguments, struct error *error) {
    for (int at = 0; at < arguments.count; at++) {
        const char *word = arguments.words[at], *value = word;
        if (map_take_option(arguments, &at, "-o", &value) ||
            map_take_option(arguments, &at, "--output", &value))
            build->output = value;
        else if (map_take_option(arguments, &at, "--models", &value))
            build->options.models_folder = value;
        else if (map_take_option(arguments, &at, "--mission-ipl", &value))
            array_push(&build->mission_ipl, value);
        else if (read_flag(build, word))
            continue;
        else if (word[0] == '-' && !(word[1] >= '0' && word[1] <= '9'))
            return fail(error, "no such option: %s", word);
        else if (!read_input(build, word, error))
            return false;
        if (!value || !*value)
            return fail(error, "%s needs a value", *word ? word : "an input");
    }
    array_push(&build->mission_ipl, NULL);
    build->options.mission_ipl = build->mission_ipl.items;
    if (!build->inputs.count)
        return fail(error, "give a game folder, a database, collision files or map scripts to build from");
    return build->output || fail(error, "give the file to write: -o FILE");
}

// A slip on the command line must not cost the owner a database or a script.
static bool may_replace(const struct build *build, struct error *error) {
    uint64_t size;
    FILE *file = build->force ? NULL : file_open(build->output, &size, error);
    if (!file)
        return true;
    fclose(file);
    struct map_load_report report;
    return size == 0 || (map_identify(build->output, &report, error) && report.format == MAP_FORMAT_BAKED) ||
           fail(error, "%s exists and is not an a3d map; give another name, or --force to replace it",
                build->output);
}

static bool is_worth_saving(const struct build *build, const struct map *map, struct error *error) {
    if (!map_info(map)->model_count && !map_info(map)->water_count)
        return fail(error,
                    "the inputs hold no collision; a map script also needs the game folder, a database "
                    "or the .col files of its models");
    size_t warnings = build->note_counts[IMPORT_PROBLEM];
    return !build->strict || !warnings ||
           fail(error, "--strict allows no warnings, and there were %zu", warnings);
}

static struct map *make_map(struct build *build, struct import *import, struct error *error) {
    if (!may_replace(build, error))
        return NULL;
    ARRAY_EACH (input, &build->inputs)
        if (!import_add(import, *input, error))
            return NULL;
    struct map *map = import_finish(import, error);
    if (map && is_worth_saving(build, map, error)) {
        folders_make(build->output);
        if (map_save(map, build->output, error))
            return map;
    }
    map_close(map);
    return NULL;
}

static void print_json_summary(struct build *build, const struct map *map, struct import_counts counts) {
    const struct {
        const char *key;
        uint64_t value;
    } figures[] = {{"files", counts.files},
                   {"definitions", counts.definitions},
                   {"collision_records", counts.collision_records},
                   {"script_objects", counts.script_objects},
                   {"script_removals", counts.script_removals},
                   {"removed_placements", counts.removed_placements},
                   {"lod_placements", counts.distant_copies},
                   {"placements_without_collision", counts.hollow_placements},
                   {"skipped_count", build->note_counts[IMPORT_SKIPPED]},
                   {"warning_count", build->note_counts[IMPORT_PROBLEM]}};
    cJSON *object = map_describe(map);
    map_add_text(object, "path", build->output);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        cJSON_AddNumberToObject(object, figures[i].key, (double)figures[i].value);
    for (int kind = IMPORT_NUMBERED; kind < IMPORT_NOTE_KINDS; kind++)
        cJSON_AddItemReferenceToObject(object, note_kinds[kind].key, build->notes[kind]);
    map_print_json(object);
}

static void print_summary(const struct build *build, const struct map *map, struct import_counts counts) {
    char path[4096];
    const size_t *notes = build->note_counts;
    printf("Wrote:       %s\n", text_escape(path, sizeof path, build->output));
    printf("Read:        %" PRIu64 " files, %" PRIu64 " definitions, %" PRIu64 " collision records, %" PRIu64
           " objects and %" PRIu64 " removals of scripts\n",
           counts.files, counts.definitions, counts.collision_records, counts.script_objects,
           counts.script_removals);
    map_print_contents(map);
    printf("Left out:    %" PRIu64 " LOD placements, %" PRIu64 " without collision, %" PRIu64
           " removed by scripts\n",
           counts.distant_copies, counts.hollow_placements, counts.removed_placements);
    bool some_hidden =
        !build->verbose && (notes[IMPORT_SKIPPED] > FEW_NOTES || notes[IMPORT_NUMBERED] > FEW_NOTES);
    printf("Notes:       %zu warnings, %zu skipped, %zu numbered%s\n", notes[IMPORT_PROBLEM],
           notes[IMPORT_SKIPPED], notes[IMPORT_NUMBERED], some_hidden ? " (--verbose lists all)" : "");
    if (!map_info(map)->placement_count)
        puts("Nothing is placed, so only scripts can use these models. To place one, give MODEL@X,Y,Z.");
}

static int run(struct build *build) {
    struct error error;
    struct import *import = import_create(build->options);
    struct map *map = make_map(build, import, &error);
    int code = map ? 0 : map_give_up(build->json, MAP_EXIT_FAILED, "%s", error.text);
    if (map && build->json)
        print_json_summary(build, map, import_counts(import));
    else if (map)
        print_summary(build, map, import_counts(import));
    map_close(map);
    import_destroy(import);
    return code;
}

int map_build_command(struct map_arguments arguments) {
    struct build build = {.json = arguments.json, .progress_shown_at = -INFINITY};
    build.options = (struct import_options){take_note, &build};
    for (int kind = 0; kind < IMPORT_NOTE_KINDS; kind++)
        build.notes[kind] = cJSON_CreateArray();
    struct error error;
    int code = read_command_line(&build, arguments, &error)
                   ? run(&build)
                   : map_give_up(build.json, MAP_EXIT_USAGE, "%s", error.text);
    for (int kind = 0; kind < IMPORT_NOTE_KINDS; kind++)
        cJSON_Delete(build.notes[kind]);
    array_free(&build.inputs);
    array_free(&build.mission_ipl);
    names_free(&build.paths);
    return code;
}
