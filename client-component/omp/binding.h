// What the files of this folder share.
#pragma once

#include "client-component/omp/abi.h"
#include "client-component/omp/capi.h"

// True from component_start() to just before component_stop(): $CAPI and the scripts may be called.
extern bool binding_running;

// core.c
void core_attach(struct omp_object *core);
struct omp_version core_version(void);
struct omp_object *core_tick_dispatcher(void);

// scripts.c
void scripts_attach(struct omp_object *component);
// NULL when memory runs out.
struct server_script *scripts_add(struct omp_object *object);
// Takes it out of the table, and leaves it to the caller to free(). NULL if it was not there.
struct server_script *scripts_remove(struct omp_object *object);
void scripts_clear(void);
struct server_script *scripts_find_by_amx(const struct amx *amx);
void scripts_register(struct server_script *script, const struct amx_native_entry *entries, size_t count);

// natives.c
void natives_offer(struct server_script *script);

// entities.c
void entities_changed(enum server_entity_kind kind);

// players.c
void players_listen(bool listen);
// NULL once that player has left.
capi_handle players_find(struct server_player player);

// attachments.c
void attachments_on_destroyed(enum server_entity_kind kind, capi_handle entity);

// objects.c
// NULL unless it is one of ours.
capi_handle objects_find(int id);
// SERVER_NO_OBJECT unless it is one of ours.
int objects_id_of(capi_handle object);
void objects_on_destroyed(capi_handle object);
void objects_on_reset(void);
void objects_on_tick(void);

// Reads three floats through one of $CAPI's getters.
static inline vec3 capi_vector(bool (*get)(capi_handle, CAPI_VECTOR), capi_handle entity) {
    float x = 0, y = 0, z = 0;
    get(entity, &x, &y, &z);
    return v3(x, y, z);
}

// What one unit of a reported velocity is in m/s.
enum { CLIENT_VELOCITY_UNIT = 50, NPC_VELOCITY_UNIT = 1000 };

enum player_state { NOT_SPAWNED = 0, DRIVING = 2, RIDING = 3, DEAD = 7, SPECTATING = 9 };
