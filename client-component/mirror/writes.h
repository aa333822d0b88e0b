// What this server does to bodies. Each write changes the mirror within the call, and joins the outbox.
#pragma once

#include "client-component/mirror/mirror.h"
#include "world/record_store.h"

// How many properties and commands the daemon knows. A write of any other fails, with one line in the log.
void mirror_set_vocabulary(uint32_t properties, uint32_t commands);

// The same check for a command that is about no body.
bool mirror_daemon_knows(enum command_op op);

// Adds a body of this shard, with a new handle. NULL if it fails command_check() or the world is full.
struct mirror_body *mirror_create(const struct body *from, uint32_t script);
struct mirror_body *mirror_try_create(const struct body *from, uint32_t script, struct error *error);
void mirror_destroy(struct mirror_body *body);

// Destroys all that the script owns.
void mirror_drop_script(uint32_t script);

// False, with nothing changed, if the command is invalid or does not suit the body. Not for creation or
// destruction. It makes no system call, and allocates only for a body's ninth extra and beyond.
bool mirror_write(struct mirror_body *body, struct command command);
bool mirror_set(struct mirror_body *body, enum property property, double value);
bool mirror_set_vector(struct mirror_body *body, enum property property, vec3 value);

// For a body that was just stopped "in place", which is where the script saw it: the daemon is a little
// ahead.
void mirror_hold_pose(struct mirror_body *body);

// Takes it that the daemon knows no body. Each call of the second then gives the commands that make the next
// body, if that is this shard's, for sealing ahead of the log. False at the end.
void mirror_rebuild(void);
bool mirror_restate_next(struct command_sink commands);
