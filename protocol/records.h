// The structs and enums of protocol/table.def.
#pragma once

#include "common/vec.h"
#include "protocol/bounds.h"

#include <stddef.h>
#include <stdint.h>

// Bit n stands for hit_type n.
enum {
    COLLIDE_MAP = 1,
    COLLIDE_OBJECTS = 2,
    COLLIDE_STATIC = 4,
    COLLIDE_PLAYERS = 8,
    COLLIDE_VEHICLES = 16,
    COLLIDE_WATER = 32,
    COLLIDE_ACTORS = 64,
    COLLIDE_ALL = 127 - COLLIDE_WATER,
};

enum {
    STATE_ON_GROUND = 1,
    STATE_IN_WATER = 2,
    STATE_IN_LAVA = 4,
    STATE_ON_LADDER = 8,
    STATE_AGAINST_WALL = 16
};

// Of `body.in_game`.
enum {
    IN_GAME_MOVES = 1,
    IN_GAME_SMASHES = 2,
    IN_GAME_EXPLODES = 4,
    IN_GAME_SOLID = 8, // Each of the three above comes with this.
    IN_GAME_NOT_SOLID = 16
};

// Rows of the game's table of surfaces.
enum { SURFACE_PED = 62, SURFACE_CAR = 63 };

// Neither these nor text own their memory.
struct bytes {
    const void *data;
    size_t size;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LIST(type)         \
    struct {               \
        const type *items; \
        size_t count;      \
    }

typedef bool wire_bool;
typedef int32_t wire_i32;
typedef uint32_t wire_u32;
typedef uint64_t wire_u64, wire_handle, wire_hash;
typedef double wire_f64;
typedef vec3 wire_vec3;
typedef quat wire_quat;
typedef const char *wire_text; // NULL is sent as "". Never NULL once decoded.
typedef struct bytes wire_bytes;

struct command;

#define OPTION(constant, label) constant,
#define CHOICE(name, doc, ...) enum name { __VA_ARGS__ };
#define FIELD(type, name, doc) wire_##type name;
#define FIELD_OR(type, name, fallback, doc) wire_##type name;
#define PICK(choice, name, doc) enum choice name;
#define PART(record, name, doc) struct record name;
#define VALUES(type, name, limit, doc) LIST(wire_##type) name;
#define PARTS(record, name, limit, doc) LIST(struct record) name;
#define ROWS(record, name, limit, doc) LIST(struct record) name;
#define COMMANDS(name, limit, doc) LIST(struct command) name;
#define RECORD(name, doc, ...) \
    struct name {              \
        __VA_ARGS__            \
    };
#define COMMAND(...)
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
#undef OPTION
#undef FIELD
#undef FIELD_OR
#undef PICK
#undef PART
#undef VALUES
#undef PARTS
#undef ROWS
#undef COMMANDS

// body_kind_count, and so on: how many options this release knows.
enum {
#define OPTION(constant, label) +1
#define CHOICE(name, doc, ...) name##_count = 0 __VA_ARGS__,
#define RECORD(...)
#define COMMAND(...)
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
#undef OPTION
};

enum command_op {
#define CHOICE(...)
#define RECORD(...)
#define COMMAND(constant, name, record, doc) constant,
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
    COMMAND_UNKNOWN // From a later release. Also the count of the known ones.
};

// Holds no pointer, so it can be copied and queued.
struct command {
    enum command_op op;
    union {
#define CHOICE(...)
#define RECORD(...)
#define COMMAND(constant, name, record, doc) struct record name;
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
    };
};

enum method {
#define CHOICE(...)
#define RECORD(...)
#define COMMAND(...)
#define REQUEST(constant, ...) constant,
#define NOTICE(constant, ...) constant,
#include "protocol/table.def"
    METHOD_UNKNOWN // Also the count of the known ones.
};
// NOLINTEND(bugprone-macro-parentheses)
