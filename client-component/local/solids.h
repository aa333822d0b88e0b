// The objects that a3d_solid.inc has told of, and the statics that stand in for them: one for each pair of a
// world and an interior. They belong to their object and to no script, so all scripts share them, and they
// last as long as it does. No function here runs a script.
#pragma once

#include "client-component/mirror/body.h"
#include "client-component/omp/server.h"

enum { SOLID_BODIES_LIMIT = 1024 }; // Of one object.
enum { SOLID_REMOVALS_LIMIT = 1 << 16 };

struct solid_name {
    int id;
    bool dynamic; // The id is the streamer's.
};

// Lists as the streamer takes them: one that is empty, or holds a negative number, means all.
struct solid_layers {
    const cell *worlds, *interiors;
    size_t world_count, interior_count;
};

struct solid;

// Takes the place of any record of that name. It has no statics until solid_set_wanted(). NULL, with a line
// in the log, when memory runs out.
struct solid *solids_add(struct solid_name name, const struct server_script *creator, vec3 position,
                         vec3 angles);
struct solid *solids_find(struct solid_name name);
struct solid *solids_find_by_body(uint64_t handle);
void solids_remove(struct solid_name name);

// The streamer's objects, of one script or with 0 of all.
void solids_remove_dynamic(uint32_t script);
void solids_remove_global(void);

// Whether the streamer leaves that script's objects when it unloads.
void solids_set_outliving(uint32_t script, bool outlive);
void solids_script_unloading(uint32_t script);

// `key` stands for a script and the arguments of one of its RemoveBuildingForPlayer calls.
bool solids_removal_is_done(uint64_t key);
void solids_note_removal(uint64_t key);

// Makes the statics that could not be made while the daemon was away, or for want of collision that there may
// be now. Once a tick.
void solids_tick(double now);
// Says that some model's collision may have changed.
void solids_look_again(void);
void solids_stop(void);

struct solid_name solid_name_of(const struct solid *solid);
// NULL past the last, and for one that is missing.
struct mirror_body *solid_body(const struct solid *solid, size_t index);

// An object has statics while it is wanted and not attached to anything.
void solid_set_wanted(struct solid *solid, bool wanted);
void solid_set_attached(struct solid *solid, bool attached);
void solid_describe(struct solid *solid, int32_t model, struct solid_layers layers);

// As on the server, a new position or rotation does not end a move.
void solid_set_position(struct solid *solid, vec3 position);
void solid_set_angles(struct solid *solid, vec3 angles);
void solid_move(struct solid *solid, vec3 position, double speed, vec3 angles);
void solid_halt(struct solid *solid, vec3 position);
