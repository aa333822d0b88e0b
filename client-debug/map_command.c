#include "client-debug/map_command.h"

#include "client-debug/map_output.h"
#include "common/array.h"
#include "common/text.h"

#include <stdarg.h>
#include <string.h>

static const char overview[] =
    "Usage: a3dctl map COMMAND\n"
    "\n"
    "  build   Make a map from a game folder, a database, collision files and map scripts.\n"
    "  info    Describe a map.\n"
    "\n"
    "Neither needs a daemon. Each takes --json and --help.\n";

static const char build_help[] =
    "Usage: a3dctl map build -o FILE [OPTION...] INPUT...\n"
    "\n"
    "Makes one map of all the inputs, and replaces FILE with it only if that succeeds.\n"
    "\n"
    "Inputs:\n"
    "  a San Andreas folder     The game's map, water and surfaces, and SA-MP's models.\n"
    "  a map                    An a3d map, a 3DAndreas world.db or a ColAndreas .cadb, to build on.\n"
    "  a map script             Its CreateObject, CreateDynamicObject, RemoveBuildingForPlayer and\n"
    "                           AddSimpleModel lines.\n"
    "  [ID=]MODEL[@PLACE]       A .col or .dff file. PLACE is X,Y,Z or X,Y,Z,RX,RY,RZ. Without an ID it\n"
    "                           replaces the model of its name, or else gets a free id from 20001 up.\n"
    "  .ide, .ipl, .img files   As in the game. So are water.dat, surfinfo.dat and object.dat.\n"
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

void map_add_text(cJSON *object, const char *key, const char *text) {
    size_t size = 4 * strlen(text) + 1;
    char *escaped = allocate(size, 1);
    cJSON_AddStringToObject(object, key, text_escape(escaped, size, text));
    free(escaped);
}

void map_print_json(cJSON *object) {
    char *text = cJSON_PrintUnformatted(object);
    if (!text)
        out_of_memory();
    puts(text);
    cJSON_free(text);
    cJSON_Delete(object);
}

int map_give_up(bool json, int code, const char *format, ...) {
    char text[2048], escaped[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "a3dctl: %s%s\n", text_escape(escaped, sizeof escaped, text),
            code == MAP_EXIT_USAGE ? " (see --help)" : "");
    if (json) {
        cJSON *object = cJSON_CreateObject();
        map_add_text(object, "error", text);
        map_print_json(object);
    }
    return code;
}

bool map_take_option(struct map_arguments arguments, int *at, const char *name, const char **value) {
    const char *word = arguments.words[*at];
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] && word[length] != '='))
        return false;
    *value = word[length] ? word + length + 1 : *at + 1 < arguments.count ? arguments.words[++*at] : NULL;
    return true;
}

static int dispatch(struct map_arguments arguments, bool help) {
    const char *command = arguments.count ? arguments.words[0] : "";
    bool builds = strcmp(command, "build") == 0, describes = strcmp(command, "info") == 0;
    if (help) {
        fputs(builds ? build_help : describes ? info_help : overview, stdout);
        return 0;
    }
    if (!builds && !describes)
        return map_give_up(arguments.json, MAP_EXIT_USAGE, "after \"map\" comes \"build\" or \"info\"");
    arguments.words++;
    arguments.count--;
    return builds ? map_build_command(arguments) : map_info_command(arguments);
}

int map_command(int argc, char **argv) {
    char **words = allocate((size_t)argc, sizeof *words);
    struct map_arguments arguments = {words};
    bool help = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0)
            arguments.json = true;
        else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            help = true;
        else
            words[arguments.count++] = argv[i];
    }
    int code = dispatch(arguments, help);
    free(words);
    return code;
}
