// This server's copy of the bodies of its space, found by id, by handle and by place. Scripts change it
// through writes.h, and the daemon through frames.h.
#pragma once

#include "client-component/mirror/body.h"
#include "world/body_index.h"

enum { MIRROR_EXTRAS_LIMIT = 1 << 23 };

// A shape with the mesh or the compound that this process has for it, if any.
typedef struct shape shape_finder(const struct shape_spec *shape);

// Told of a body that has just left the mirror.
typedef void removal_listener(const struct mirror_body *body);

void mirror_start(shape_finder *shape_of, removal_listener *removed);
void mirror_stop(void);

// This shard's identity: the high half of the handles that it makes.
uint32_t mirror_identity(void);
uint64_t mirror_next_handle(void);

// How many bodies of its own this shard may have.
void mirror_set_limit(uint32_t bodies);
bool mirror_is_full(void);

// Each gives NULL if there is none. Entities, local and foreign, have no id.
struct mirror_body *mirror_by_id(int id);
struct mirror_body *mirror_by_handle(uint64_t handle);

// Walks all bodies: start `*slot` at 0. The walk may remove the body that it is at.
struct mirror_body *mirror_next(uint32_t *slot);

// That of the newest body so far.
uint32_t mirror_last_generation(void);

// Every id is below this.
int mirror_id_limit(void);

// Hints that these bodies are about to be looked up. See handle_table_prefetch().
void mirror_prefetch(const uint64_t *handles, size_t stride, size_t count);

// Awake moving objects and characters, all zones, and the statics, vehicles and actors that are in motion.
uint32_t mirror_active_count(void);

// The index, up to date for a query with these COLLIDE flags. Each `body` in it is the start of a
// mirror_body. This process builds no hulls: the `mesh` of a hull is the collision that it wraps, and is good
// only for its bounds.
struct body_index *mirror_index(uint32_t flags);

// The same for one ray, at a fraction of the cost while many bodies fly. One that the ray cannot touch may be
// left where it was: pass each entry that the ray meets to mirror_refresh() before using it.
struct body_index *mirror_index_along(uint32_t flags, vec3 from, vec3 to);
void mirror_refresh(const struct indexed_body *entry);

// Looks up every body's collision again.
void mirror_reindex(bool other_map);

// The rest tell neither the daemon nor the scripts.

// Adds a checked body, and gives it an id unless it is an entity. NULL if there is no room.
struct mirror_body *mirror_add(const struct body *from, bool foreign, uint32_t script);

// With `keep_id`, its id is not reused until it is released: scripts have yet to be told about it.
void mirror_remove(struct mirror_body *body, bool keep_id);
void mirror_release_id(int id);

// Call it after changing `body->body`.
void mirror_changed(struct mirror_body *body);

// False, with nothing changed, past a body's limit or MIRROR_EXTRAS_LIMIT.
bool mirror_apply_extra(struct mirror_body *body, const struct extra_write *write);
