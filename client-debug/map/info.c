// a3dctl map info
#include "client-debug/map/output.h"
#include "common/text.h"

#include <string.h>

static const char info_help[] =
    "Usage: a3dctl map info [OPTION...] [FILE]\n"
    "\n"
    "Checks and describes an a3d map, a 3DAndreas world.db or a ColAndreas .cadb. It writes nothing.\n"
    "Without FILE, it takes the map that a server in the current folder would use by default.\n"
    "\n"
    "Options:\n"
    "  --model ID   Also describe this model.\n"
    "  --models     Also list every model.\n"
    "  --json       Print one JSON object.\n";

static const struct option_spec info_options[] = {{"model", "ID"}, {"models"}, {0}};

static void put_model(byte_buffer *out, const struct map_model *model) {
    json_open(out, NULL, '{');
    json_number(out, "id", model->id);
    map_json_text(out, "name", model->name);
    json_number(out, "triangles", model->face_count);
    json_number(out, "boxes", model->box_count);
    json_number(out, "spheres", model->sphere_count);
    map_json_bounds(out, model->bounds);
    if (model->physics)
        json_double(out, "mass", model->physics->mass);
    json_close(out, '}');
}

static void print_model(const struct map_model *model) {
    char name[4 * MAP_NAME_SIZE];
    printf("%6d %-23s %u triangles, %u boxes, %u spheres, ", model->id,
           text_escape(name, sizeof name, model->name), model->face_count, model->box_count,
           model->sphere_count);
    map_print_bounds(model->bounds);
}

// The models to list.
struct selection {
    bool all, one;
    int32_t id;
};

static bool is_selected(struct selection selection, const struct map_model *model) {
    return selection.all || (selection.one && model->id == selection.id);
}

static void print_json(const struct map *map, const struct map_load_report *report,
                       struct selection selection) {
    byte_buffer out = map_json_contents(map, report->source);
    json_text(&out, "format", map_format_name(report->format));
    json_number(&out, "version", report->format_version);
    if (selection.all || selection.one) {
        json_open(&out, "model_list", '[');
        for (uint32_t i = 0; i < map_info(map)->model_count; i++)
            if (is_selected(selection, map_model_at(map, i)))
                put_model(&out, map_model_at(map, i));
        json_close(&out, ']');
    }
    json_end(&out);
}

static void print_text(const struct map *map, const struct map_load_report *report,
                       struct selection selection) {
    char path[4 * sizeof report->source];
    printf("File:        %s\n", text_escape(path, sizeof path, report->source));
    printf("Format:      %s, version %u\n", map_format_name(report->format), report->format_version);
    map_print_contents(map);
    for (uint32_t i = 0; i < map_info(map)->model_count; i++)
        if (is_selected(selection, map_model_at(map, i)))
            print_model(map_model_at(map, i));
}

static struct selection read_selection(const struct invocation *invocation) {
    struct selection selection = {.all = option_text(invocation, "models")};
    ARRAY_EACH (option, &invocation->options) {
        if (option->spec && strcmp(option->spec->name, "model") == 0) {
            char *end = NULL;
            long long id = option->value ? strtoll(option->value, &end, 10) : 0;
            if (!end || end == option->value || *end || id != (int32_t)id)
                map_quit(invocation, EXIT_CODE_USAGE, "--model needs a model's id");
            selection.one = true;
            selection.id = (int32_t)id;
        } else if (!option->value) {
            map_quit(invocation, EXIT_CODE_USAGE, "no such option: %s", option->text);
        }
    }
    return selection;
}

static int run_info(const struct invocation *invocation) {
    struct selection selection = read_selection(invocation);
    const char **words = invocation->words.items;
    if (invocation->words.count > 1)
        map_quit(invocation, EXIT_CODE_USAGE, "give one file, not %s and %s", words[0], words[1]);
    struct error error;
    struct map_load_report report;
    struct map *map = map_load(
        (struct map_load_options){.path = invocation->words.count ? words[0] : NULL, .no_cache = true},
        &report, &error);
    if (!map)
        map_quit(invocation, EXIT_CODE_FAILED, "%s", error.text);
    if (*report.warning.text)
        fprintf(stderr, "warning: %s\n", text_escape(error.text, sizeof error.text, report.warning.text));
    if (*report.path_warning.text)
        fprintf(stderr, "warning: %s\n", report.path_warning.text);
    if (selection.one && !map_find_model(map, selection.id))
        map_quit(invocation, EXIT_CODE_FAILED, "%s has no model %d", report.source, selection.id);
    (invocation->json ? print_json : print_text)(map, &report, selection);
    map_close(map);
    return EXIT_CODE_DONE;
}

const struct command_spec map_info_command = {"info", .run = run_info, .options = info_options,
                                              .own_help = info_help};
