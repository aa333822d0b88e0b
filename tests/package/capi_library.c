// $CAPI for compiled_server.cpp: objects that arrive as soon as they are moved, and an empty world besides.
#include <stdbool.h>
#include <stddef.h>

enum { MAX_OBJECTS = 1000 };

static struct object {
    bool exists;
    float x, y, z;
} objects[MAX_OBJECTS];

struct object *Object_FromID(int id) {
    return id > 0 && id < MAX_OBJECTS && objects[id].exists ? &objects[id] : NULL;
}

struct object *Object_Create(int model, float x, float y, float z, float rx, float ry, float rz,
                             float draw_distance, int *id) {
    for (*id = 1; *id < MAX_OBJECTS; ++*id) {
        if (!objects[*id].exists) {
            objects[*id] = (struct object){true, x, y, z};
            return &objects[*id];
        }
    }
    return NULL;
}

bool Object_Destroy(struct object *object) {
    object->exists = false;
    return true;
}

bool Object_SetPos(struct object *object, float x, float y, float z) {
    *object = (struct object){true, x, y, z};
    return true;
}

int Object_Move(struct object *object, float x, float y, float z, float speed, float rx, float ry, float rz) {
    return Object_SetPos(object, x, y, z);
}

bool Object_GetPos(struct object *object, float *x, float *y, float *z) {
    *x = object->x, *y = object->y, *z = object->z;
    return true;
}

static void *npc;

void put_npc(void *only_npc) {
    npc = only_npc;
}

void *NPC_FromID(int id) {
    return id == 0 ? npc : NULL;
}

// The rest have nothing to do. The caller pops the arguments, so one definition suits them all.
#define GIVES(name, value) \
    size_t name(void) {    \
        return value;      \
    }
GIVES(Object_Stop, true)
GIVES(Object_SetRot, true)
GIVES(Object_GetRot, true)
#include "capi_rest.inc"
