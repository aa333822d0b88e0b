// The functions of the server's $CAPI component that a3d calls. They are looked up at run time, so that a
// server without them gets a message and not a loader's error.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Stands for an entity, and dangles once that is gone.
typedef void *capi_handle;

struct capi_text {
    unsigned length;
    const char *data;
};

struct capi_buffer {
    unsigned capacity, length;
    char *data;
};

struct capi_event {
    int count;
    void **arguments; // Each points at one.
};

typedef bool capi_event_handler(const struct capi_event *event);

#define CAPI_OWNED capi_handle player, capi_handle object
#define CAPI_PLAYING float blend, bool loop, bool lock_x, bool lock_y, bool freeze, int time
#define CAPI_VECTOR float *x, float *y, float *z
#define CAPI_HELD capi_handle carrier, float x, float y, float z, float rx, float ry, float rz

#define CAPI_FUNCTIONS(F)                                                                                   \
    F(capi_handle, Player_FromID, int id)                                                                   \
    F(int, Player_GetID, capi_handle player)                                                                \
    F(bool, Player_GetPos, capi_handle player, CAPI_VECTOR)                                                 \
    F(bool, Player_GetVelocity, capi_handle player, CAPI_VECTOR)                                            \
    F(bool, Player_GetRotationQuat, capi_handle player, float *w, CAPI_VECTOR)                              \
    F(int, Player_GetVirtualWorld, capi_handle player)                                                      \
    F(int, Player_GetInterior, capi_handle player)                                                          \
    F(int, Player_GetState, capi_handle player)                                                             \
    F(int, Player_GetVehicleID, capi_handle player)                                                         \
    F(bool, Player_IsNPC, capi_handle player)                                                               \
    F(bool, Player_GetCameraPos, capi_handle player, CAPI_VECTOR)                                           \
    F(bool, Player_GetCameraFrontVector, capi_handle player, CAPI_VECTOR)                                   \
    F(float, Player_GetCameraZoom, capi_handle player)                                                      \
    F(float, Player_GetCameraAspectRatio, capi_handle player)                                               \
    F(capi_handle, NPC_FromID, int id)                                                                      \
    F(bool, NPC_SetPos, capi_handle npc, float x, float y, float z)                                         \
    F(bool, NPC_SetFacingAngle, capi_handle npc, float heading)                                             \
    F(bool, NPC_IsMoving, capi_handle npc)                                                                  \
    F(capi_handle, NPC_GetVehicle, capi_handle npc)                                                         \
    F(capi_handle, NPC_GetEnteringVehicle, capi_handle npc)                                                 \
    F(bool, NPC_GetKeys, capi_handle npc, uint16_t *up_down, uint16_t *left_right, uint16_t *keys)          \
    F(bool, NPC_SetKeys, capi_handle npc, uint16_t up_down, uint16_t left_right, uint16_t keys)             \
    F(bool, NPC_GetAnimation, capi_handle npc, int *index, float *blend, bool *loop, bool *lock_x,          \
      bool *lock_y, bool *freeze, int *time)                                                                \
    F(bool, NPC_SetAnimation, capi_handle npc, int index, CAPI_PLAYING)                                     \
    F(bool, NPC_ResetAnimation, capi_handle npc)                                                            \
    F(capi_handle, Vehicle_FromID, int id)                                                                  \
    F(bool, Vehicle_GetPos, capi_handle vehicle, CAPI_VECTOR)                                               \
    F(bool, Vehicle_GetVelocity, capi_handle vehicle, CAPI_VECTOR)                                          \
    F(bool, Vehicle_GetRotationQuat, capi_handle vehicle, float *w, CAPI_VECTOR)                            \
    F(int, Vehicle_GetVirtualWorld, capi_handle vehicle)                                                    \
    F(int, Vehicle_GetInterior, capi_handle vehicle)                                                        \
    F(int, Vehicle_GetModel, capi_handle vehicle)                                                           \
    F(bool, Vehicle_IsDead, capi_handle vehicle)                                                            \
    F(capi_handle, Vehicle_GetDriver, capi_handle vehicle)                                                  \
    F(bool, Vehicle_GetModelInfo, int model, int kind, CAPI_VECTOR)                                         \
    F(capi_handle, Actor_FromID, int id)                                                                    \
    F(bool, Actor_GetPos, capi_handle actor, CAPI_VECTOR)                                                   \
    F(float, Actor_GetFacingAngle, capi_handle actor)                                                       \
    F(int, Actor_GetVirtualWorld, capi_handle actor)                                                        \
    F(bool, Actor_SetPos, capi_handle actor, float x, float y, float z)                                     \
    F(bool, Actor_SetFacingAngle, capi_handle actor, float heading)                                         \
    F(bool, Actor_ApplyAnimation, capi_handle actor, const char *name, const char *library, CAPI_PLAYING)   \
    F(bool, Actor_ClearAnimations, capi_handle actor)                                                       \
    F(capi_handle, Object_Create, int model, float x, float y, float z, float rx, float ry, float rz,       \
      float draw_distance, int *id)                                                                         \
    F(capi_handle, Object_FromID, int id)                                                                   \
    F(bool, Object_Destroy, capi_handle object)                                                             \
    F(int, Object_Move, capi_handle object, float x, float y, float z, float speed, float rx, float ry,     \
      float rz)                                                                                             \
    F(bool, Object_Stop, capi_handle object)                                                                \
    F(bool, Object_SetPos, capi_handle object, float x, float y, float z)                                   \
    F(bool, Object_SetRot, capi_handle object, float x, float y, float z)                                   \
    F(bool, Object_GetPos, capi_handle object, CAPI_VECTOR)                                                 \
    F(bool, Object_GetRot, capi_handle object, CAPI_VECTOR)                                                 \
    F(bool, Object_IsMoving, capi_handle object)                                                            \
    F(bool, Object_SetNoCameraCollision, capi_handle object)                                                \
    F(capi_handle, PlayerObject_Create, capi_handle player, int model, float x, float y, float z, float rx, \
      float ry, float rz, float draw_distance, int *id)                                                     \
    F(capi_handle, PlayerObject_FromID, capi_handle player, int id)                                         \
    F(int, PlayerObject_GetID, CAPI_OWNED)                                                                  \
    F(int, PlayerObject_GetModel, CAPI_OWNED)                                                               \
    F(bool, PlayerObject_Destroy, CAPI_OWNED)                                                               \
    F(int, PlayerObject_Move, CAPI_OWNED, float x, float y, float z, float speed, float rx, float ry,       \
      float rz)                                                                                             \
    F(bool, PlayerObject_Stop, CAPI_OWNED)                                                                  \
    F(bool, PlayerObject_SetPos, CAPI_OWNED, float x, float y, float z)                                     \
    F(bool, PlayerObject_SetRot, CAPI_OWNED, float x, float y, float z)                                     \
    F(bool, PlayerObject_GetPos, CAPI_OWNED, CAPI_VECTOR)                                                   \
    F(bool, PlayerObject_IsMoving, CAPI_OWNED)                                                              \
    F(bool, PlayerObject_SetNoCameraCollision, CAPI_OWNED)                                                  \
    F(int, Actor_GetID, capi_handle actor)                                                                  \
    F(int, Vehicle_GetID, capi_handle vehicle)                                                              \
    F(bool, Object_AttachToPlayer, capi_handle object, CAPI_HELD)                                           \
    F(bool, Object_AttachToVehicle, capi_handle object, CAPI_HELD)                                          \
    F(bool, Object_GetAttachedData, capi_handle object, int *vehicle, int *parent, int *player)             \
    F(bool, PlayerObject_AttachToPlayer, CAPI_OWNED, CAPI_HELD)                                             \
    F(bool, PlayerObject_AttachToVehicle, CAPI_OWNED, CAPI_HELD)                                            \
    F(bool, Player_GetKeys, capi_handle player, int *keys, int *up_down, int *left_right)                   \
    F(int, Player_GetPing, capi_handle player)                                                              \
    F(bool, Player_GetLastShotVectors, capi_handle player, CAPI_VECTOR, float *hit_x, float *hit_y,         \
      float *hit_z)                                                                                         \
    F(int, Player_GetNetworkStats, capi_handle player, struct capi_buffer *text)                            \
    F(bool, Event_AddHandler, const char *name, int priority, capi_event_handler *handler)                  \
    F(bool, Event_RemoveHandler, const char *name, int priority, capi_event_handler *handler)               \
    F(bool, CustomModel_GetPath, int model, struct capi_text *dff, struct capi_text *txd)

struct capi {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
    CAPI_FUNCTIONS(MEMBER)
#undef MEMBER
};

extern struct capi capi;

// Fills `capi`. Returns NULL, or the name of the first function that is missing.
const char *capi_load(void);

// One function of $CAPI, or NULL.
void *capi_find_symbol(const char *name);
