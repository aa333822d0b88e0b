// The binary interface of open.mp 1.5.8 and later, as far as a3d uses it.
//
// The server is C++. An object's first word points to a table of methods, and this file numbers the slots
// of those tables for the two layouts that servers are built with: Itanium on Linux, Microsoft on Windows.
#pragma once

#include "client-component/omp/server.h"

#ifdef _WIN32
#ifdef _WIN64
#error "open.mp for Windows is a 32-bit program"
#endif
#define METHOD __attribute__((thiscall))
#define BY_LAYOUT(itanium, microsoft) (microsoft)
#define EXPORTED __declspec(dllexport)
#else
#define METHOD
#define BY_LAYOUT(itanium, microsoft) (itanium)
#define EXPORTED __attribute__((visibility("default")))
#endif

typedef void (*any_function)(void);

// Any object of the server's, and any handler of ours.
struct omp_object {
    const any_function *methods;
};

// The method in `slot`, as a function of the object and of the parameter types that follow.
#define METHOD_OF(object, slot, result, ...) \
    ((result(METHOD *)(struct omp_object *, ##__VA_ARGS__))(object)->methods[slot])

// Text that need not end in NUL.
struct omp_view {
    const char *data;
    size_t length;
};

struct omp_version {
    uint8_t major, minor, patch;
    uint16_t build;
};

// Where an object with several base classes keeps the table of a later one, in bytes.
enum {
    SECOND_BASE_OFFSET = BY_LAYOUT(sizeof(void *) == 8 ? 64 : 40, 56),
    POOL_BASE_OFFSET = BY_LAYOUT(SECOND_BASE_OFFSET + sizeof(void *), 64),
};

static inline struct omp_object *omp_base_at(struct omp_object *object, size_t offset) {
    return (struct omp_object *)((char *)object + offset);
}

#define UID_PAWN UINT64_C(0x78906cd9f19c36a6)
#define UID_CAPI UINT64_C(0x10467dd8d4c56fc6)
#define UID_OBJECTS UINT64_C(0x59f8415f72da6160)
#define UID_VEHICLES UINT64_C(0x3f1f62ee9e22ab19)
#define UID_ACTORS UINT64_C(0xc81ca021eae2ad5c)
#define UID_3DANDREAS UINT64_C(0x7a3c91e45d2b8f16)
#define UID_A3D UINT64_C(0xa3d0f1c5b7e26d49)

enum {
    CORE_VERSION = BY_LAYOUT(6, 5),
    CORE_TICK_DISPATCHER = BY_LAYOUT(9, 8),
    CORE_CONFIG = BY_LAYOUT(10, 9),
    LOGGER_LOG = 2, // The logger is the core's second base.

    COMPONENT_LIST_FIND = BY_LAYOUT(6, 5),

    DISPATCHER_ADD = 0,
    DISPATCHER_REMOVE = 1,
    POOL_DISPATCHER = 5,

    CONFIG_STRING = BY_LAYOUT(6, 5),
    CONFIG_INT = BY_LAYOUT(7, 6),
    CONFIG_FLOAT = BY_LAYOUT(8, 7),
    CONFIG_TYPE = BY_LAYOUT(11, 10),
    CONFIG_BOOL = BY_LAYOUT(23, 22),

    PAWN_DISPATCHER = BY_LAYOUT(18, 16),
    PAWN_AMX_FUNCTIONS = BY_LAYOUT(19, 17),
    PAWN_GAMEMODE = BY_LAYOUT(22, 20),

    NPC_SET_VELOCITY = BY_LAYOUT(25, 24), // The handle that $CAPI gives is the object.

    SCRIPT_AMX = 57,
    SCRIPT_PRINT_ERROR = 58,
    SCRIPT_ID = 59,
    SCRIPT_CALL_NATIVE = 61,
};

enum omp_config_type { TYPE_ABSENT = -1, TYPE_INT, TYPE_STRING, TYPE_FLOAT, TYPE_LIST, TYPE_BOOL };

// A Pawn virtual machine. Its functions are plain C, and give 0 for success.
struct amx;

enum {
    AMX_ALLOT = 3,
    AMX_EXECUTE = 7,
    AMX_FIND_PUBLIC = 9,
    AMX_RESOLVE_ADDRESS = 13,
    AMX_PUSH = 29,
    AMX_REGISTER = 33,
    AMX_RELEASE = 34,
};

// `params[0]` is the size of the arguments in bytes, and they follow it.
typedef cell (*amx_native)(struct amx *amx, const cell *params);

struct amx_native_entry {
    const char *name;
    amx_native function;
};

// An argument of a call by name. Kind 0 passes the cell as it is.
struct omp_argument {
    int kind;
    union {
        cell value;
        void *pointer;
    };
    size_t count;
};

struct omp_arguments {
    struct omp_argument *items;
    size_t count;
};
