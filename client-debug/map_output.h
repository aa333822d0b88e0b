// What the two map commands share.
#pragma once

#include "map/import/load.h"

#include <cJSON.h>

enum { MAP_EXIT_FAILED = 1, MAP_EXIT_USAGE = 2 };

// The arguments after the command's name, without --json and --help.
struct map_arguments {
    char **words;
    int count;
    bool json;
};

int map_build_command(struct map_arguments arguments);
int map_info_command(struct map_arguments arguments);

// Says why on standard error, also as {"error": ...} on standard output for --json, and returns `code`.
PRINTF_LIKE(3, 4) int map_give_up(bool json, int code, const char *format, ...);

// Whether the word at `*at` is the option `name`, as "--name VALUE" or "--name=VALUE". If so, moves to its
// last word and sets `*value`, to NULL if there is none.
bool map_take_option(struct map_arguments arguments, int *at, const char *name, const char **value);

// Adds the user's text, with \xNN for what is not UTF-8.
void map_add_text(cJSON *object, const char *key, const char *text);

// Prints the object on one line, and deletes it.
void map_print_json(cJSON *object);

// What a map holds, for programs and for people.
cJSON *map_describe(const struct map *map);
void map_print_contents(const struct map *map);
