// a3dctl map build
#include "client-debug/map/output.h"
#include "common/rotation.h"
#include "common/system.h"
#include "common/text.h"
#include "map/bake/builder.h"
#include "map/bake/files.h"
#include "map/import/import.h"

#include <inttypes.h>
#include <string.h>

static const char build_help[] =
    "Usage: a3dctl map build -o FILE [OPTION...] INPUT...\n"
    "\n"
    "Makes one map of all the inputs, and replaces FILE with it only if that succeeds.\n"
    "\n"
    "Inputs:\n"
    "  a San Andreas folder     The game's map, water, surfaces and paths, and SA-MP's models.\n"
    "  a map                    An a3d map, a 3DAndreas world.db or a ColAndreas .cadb, to build on.\n"
    "  a map script             Its CreateObject, CreateDynamicObject, RemoveBuildingForPlayer and\n"
    "                           AddSimpleModel lines.\n"
    "  [ID=]MODEL[@PLACE]       A .col or .dff file. PLACE is X,Y,Z or X,Y,Z,RX,RY,RZ. Without an ID it\n"
    "                           replaces the model of its name, or else gets a free id from 20001 up.\n"
    "  .ide, .ipl, .img files   As in the game. So are water.dat, surfinfo.dat, object.dat and\n"
    "                           nodes0.dat to nodes63.dat.\n"
    "  any other folder         All such files in it and below it.\n"
    "\n"
    "Options:\n"
    "  -o, --output FILE        Where the map goes.\n"
    "  --models FOLDER          Where the .dff files of AddSimpleModel are. By default, beside the\n"
    "                           script or in the nearest \"models\" folder above it.\n"
    "  --mission-ipl NAME       Also take this placement file of the archives, which only missions show.\n"
    "  --strict                 Fail on any warning, such as a line that cannot be read.\n"
    "  --keep-going             Leave out damaged files with a warning, instead of failing.\n"
    "  --force                  Replace FILE even if it is not an a3d map.\n"
    "  --verbose                List all that is skipped or numbered, not only the first few.\n"
    "  --json                   Print the summary as one JSON object.\n"
    "\n"
    "Examples:\n"
    "  a3dctl map build -o scriptfiles/3dandreas/world.db \"GTA San Andreas\" maps\n"
    "  a3dctl map build -o island.a3dmap -2000=island.dff@3500,0,0\n";

static const struct option_spec build_options[] = {{"output", "FILE", .alias = "-o"},
                                                   {"models", "FOLDER"},
                                                   {"mission-ipl", "NAME"},
                                                   {"strict"},
                                                   {"keep-going"},
                                                   {"force"},
                                                   {"verbose"},
                                                   {0}};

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
    bool json, strict, force, verbose;
    size_t note_counts[IMPORT_NOTE_KINDS];
    byte_buffer notes[IMPORT_NOTE_KINDS]; // JSON objects, set apart by commas.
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
        byte_buffer *out = &build->notes[kind];
        json_open(out, NULL, '{');
        map_json_text(out, "where", where);
        map_json_text(out, "text", text);
        json_close(out, '}');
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

static bool read_command_line(struct build *build, const struct invocation *invocation, struct error *error) {
    ARRAY_EACH (option, &invocation->options) {
        if (!option->spec || (!option->spec->value && !option->value))
            return fail(error, "no such option: %s", option->text);
        if (option->spec->value && !(option->value && *option->value))
            return fail(error, "%s needs a value", option->text);
        if (strcmp(option->spec->name, "mission-ipl") == 0)
            array_push(&build->mission_ipl, option->value);
    }
    array_push(&build->mission_ipl, NULL);
    ARRAY_EACH (word, &invocation->words)
        if (!(**word ? read_input(build, *word, error) : fail(error, "an input needs a value")))
            return false;
    if (!build->inputs.count)
        return fail(error, "give a game folder, a database, collision files or map scripts to build from");
    return build->output || fail(error, "give the file to write: -o FILE");
}

// A mistyped name must not overwrite a database or a script.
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
    if (!map_info(map)->model_count && !map_info(map)->water_count && !map_graph(map, MAP_ROADS).node_count)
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
    byte_buffer out = map_json_contents(map, build->output);
    json_number(&out, "files", (double)counts.files);
    json_number(&out, "definitions", (double)counts.definitions);
    json_number(&out, "collision_records", (double)counts.collision_records);
    json_number(&out, "script_objects", (double)counts.script_objects);
    json_number(&out, "script_removals", (double)counts.script_removals);
    json_number(&out, "removed_placements", (double)counts.removed_placements);
    json_number(&out, "lod_placements", (double)counts.lod_placements);
    json_number(&out, "placements_without_collision", (double)counts.collisionless_placements);
    json_number(&out, "unread_placements", (double)counts.unread_placements);
    json_number(&out, "skipped_count", (double)build->note_counts[IMPORT_SKIPPED]);
    json_number(&out, "warning_count", (double)build->note_counts[IMPORT_PROBLEM]);
    for (int kind = 0; kind < IMPORT_NOTE_KINDS; kind++) {
        if (!note_kinds[kind].key)
            continue;
        json_open(&out, note_kinds[kind].key, '[');
        buffer_append(&out, build->notes[kind].items, build->notes[kind].count);
        json_close(&out, ']');
        array_free(&build->notes[kind]);
    }
    json_end(&out);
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
           " removed by scripts, %" PRIu64 " that could not be read\n",
           counts.lod_placements, counts.collisionless_placements, counts.removed_placements,
           counts.unread_placements);
    bool some_hidden =
        !build->verbose && (notes[IMPORT_SKIPPED] > FEW_NOTES || notes[IMPORT_NUMBERED] > FEW_NOTES);
    printf("Notes:       %zu warnings, %zu skipped, %zu numbered%s\n", notes[IMPORT_PROBLEM],
           notes[IMPORT_SKIPPED], notes[IMPORT_NUMBERED], some_hidden ? " (--verbose lists all)" : "");
    if (!map_info(map)->placement_count)
        puts("Nothing is placed, so only scripts can use these models. To place one, give MODEL@X,Y,Z.");
}

static int run_build(const struct invocation *invocation) {
    struct build build = {.output = option_text(invocation, "output"),
                          .json = invocation->json,
                          .strict = option_text(invocation, "strict"),
                          .force = option_text(invocation, "force"),
                          .verbose = option_text(invocation, "verbose"),
                          .progress_shown_at = -INFINITY};
    struct error error;
    if (!read_command_line(&build, invocation, &error))
        map_quit(invocation, EXIT_CODE_USAGE, "%s", error.text);
    struct import *import = import_create(
        (struct import_options){take_note, &build, option_text(invocation, "models"), build.mission_ipl.items,
                                option_text(invocation, "keep-going")});
    struct map *map = make_map(&build, import, &error);
    if (!map)
        map_quit(invocation, EXIT_CODE_FAILED, "%s", error.text);
    if (build.json)
        print_json_summary(&build, map, import_counts(import));
    else
        print_summary(&build, map, import_counts(import));
    map_close(map);
    import_destroy(import);
    array_free(&build.inputs);
    array_free(&build.mission_ipl);
    names_free(&build.paths);
    return EXIT_CODE_DONE;
}

const struct command_spec map_build_command = {"build", .run = run_build, .options = build_options,
                                               .own_help = build_help};
