// What the two map commands share.
#pragma once

#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "map/import/load.h"

// As quit, but --json also gets {"error": ...} on standard output.
__attribute__((noreturn)) PRINTF_LIKE(3, 4) void map_quit(const struct invocation *invocation,
                                                          enum exit_code code, const char *format, ...);

// Adds the user's text, with \xNN for what is not UTF-8.
void map_json_text(byte_buffer *out, const char *key, const char *text);
void map_json_bounds(byte_buffer *out, aabb box);

// Opens an object with what the map holds, and its path.
byte_buffer map_json_contents(const struct map *map, const char *path);

void map_print_bounds(aabb box);
void map_print_contents(const struct map *map);
