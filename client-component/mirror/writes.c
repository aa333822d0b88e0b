#include "client-component/mirror/writes.h"

#include "client-component/follow/follow.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/supports.h"
#include "client-component/omp/server.h"
#include "protocol/schema.h"

static struct {
    uint32_t properties, commands;
    bool told;
} vocabulary = {property_count, COMMAND_UNKNOWN};

void mirror_set_vocabulary(uint32_t properties, uint32_t commands) {
    vocabulary.properties = properties;
    vocabulary.commands = commands;
}

static bool daemon_understands(const struct command *command, const struct body *body) {
    // Objects have followed statics since the release that brought turns.
    if (command->op == COMMAND_SET && command->set.property == PROPERTY_TRACKED && body->kind == BODY_STATIC)
        return daemon_understands(&(struct command){COMMAND_TURN}, body);
    // And knockbacks have had a strength since characters have had a speed factor.
    if (command->op == COMMAND_KNOCK_BACK && command->knock_back.strength != 1)
        return daemon_understands(&(struct command){COMMAND_SET, .set.property = PROPERTY_SPEED_FACTOR},
                                  body);
    bool is_set = command->op == COMMAND_SET;
    if ((uint32_t)command->op < vocabulary.commands &&
        (!is_set || (uint32_t)command->set.property < vocabulary.properties))
        return true;
    if (!vocabulary.told)
        server_log(SERVER_LOG_WARNING,
                   "the daemon is of an older release that lacks `%s`, so the natives for that, and for "
                   "whatever else it lacks, fail: install this release of a3dd",
                   is_set ? choice_label(property_choice(), command->set.property)
                          : command_info(command->op)->name);
    vocabulary.told = true;
    return false;
}

bool mirror_daemon_knows(enum command_op op) {
    return daemon_understands(&(struct command){op}, &(struct body){0});
}

static bool daemon_knows(const struct mirror_body *body) {
    return body->foreign || body->created_in > 0;
}

struct mirror_body *mirror_try_create(const struct body *from, uint32_t script, struct error *error) {
    struct command creation = {COMMAND_CREATE, .create = *from};
    creation.create.handle = mirror_next_handle();
    if (!command_check(&creation, error))
        return NULL;
    struct mirror_body *body = mirror_add(&creation.create, false, script);
    if (body)
        outbox_add(body, &creation);
    else if (mirror_is_full())
        error_set(error, "this server or its space has as many bodies as the daemon allows (see max_bodies)");
    else
        error_set(error, "out of memory");
    return body;
}

struct mirror_body *mirror_create(const struct body *from, uint32_t script) {
    struct error ignored;
    return mirror_try_create(from, script, &ignored);
}

void mirror_destroy(struct mirror_body *body) {
    supports_note(&body->body);
    if (daemon_knows(body))
        outbox_add(body, &(struct command){COMMAND_DESTROY, .destroy = {body->body.handle}});
    else
        outbox_withdraw(body);
    mirror_remove(body, body->foreign && events_body_went(body));
}

void mirror_drop_script(uint32_t script) {
    // From the top, so that the next script gets the lowest ids first.
    for (int id = mirror_id_limit(); id-- > 0;) {
        struct mirror_body *body = mirror_by_id(id);
        if (body && body->script == script)
            mirror_destroy(body);
    }
}

// Whether what lies on the body is left behind. A body that is only pushed wakes those that it touches
// itself.
static bool takes_body_away(const struct command *command) {
    if (command->op == COMMAND_SET)
        return command->set.property == PROPERTY_WORLD || command->set.property == PROPERTY_INTERIOR ||
               command->set.property == PROPERTY_COLLISIONS;
    return command->op == COMMAND_SET_ROTATION || command->op == COMMAND_CARRY ||
           command_starts_travel(command) ||
           (command->op == COMMAND_SET_VECTOR && command->set_vector.property == PROPERTY_POSITION);
}

bool mirror_write(struct mirror_body *body, struct command command) {
    struct error error;
    if (!command_check(&command, &error) || !command_fits(&command, &body->body) ||
        !daemon_understands(&command, &body->body))
        return false;
    if (command.op == COMMAND_SET_EXTRA) {
        if (!mirror_apply_extra(body, &command.set_extra))
            return false;
        outbox_add(body, &command);
        return true;
    }
    if (takes_body_away(&command))
        supports_note(&body->body);
    bool was_awake = body->body.awake;
    unsigned changes = body_apply(&body->body, &command);
    if (was_awake != body->body.awake)
        body->arrival_cancelled = was_awake;
    bool logged = daemon_knows(body) && outbox_add(body, &command);
    mirror_changed(body);
    if (changes & CHANGED_POSE)
        follow_body_teleported(&body->body, logged);
    return true;
}

bool mirror_set(struct mirror_body *body, enum property property, double value) {
    return mirror_write(body, (struct command){COMMAND_SET, .set = {body->body.handle, property, value}});
}

bool mirror_set_vector(struct mirror_body *body, enum property property, vec3 value) {
    return mirror_write(
        body, (struct command){COMMAND_SET_VECTOR, .set_vector = {body->body.handle, property, value}});
}

void mirror_hold_pose(struct mirror_body *body) {
    struct rotation_write rotation = {body->body.handle, body->body.rotation};
    mirror_set_vector(body, PROPERTY_POSITION, body->body.position);
    mirror_write(body, (struct command){COMMAND_SET_ROTATION, .set_rotation = rotation});
}

// The bodies that a rebuild has yet to restate are those from this slot on, up to this generation.
static struct { uint32_t slot, newest; } rebuild;

void mirror_rebuild(void) {
    struct mirror_body *body;
    for (uint32_t slot = 0; (body = mirror_next(&slot));) {
        body->created_in = 0;
        // Until the daemon applies this creation, a motion under its handle is from the old space. frames.c
        // skips those, and the pose cache would not.
        if (body->pose_cached && !body->foreign)
            mirror_changed(body);
    }
    rebuild.slot = 0;
    rebuild.newest = mirror_last_generation();
}

bool mirror_restate_next(struct command_sink commands) {
    const struct mirror_body *body = mirror_next(&rebuild.slot);
    if (body && !body->foreign && body->generation <= rebuild.newest) {
        commands.take(commands.context,
                      &(struct command){COMMAND_CREATE, .create.handle = body->body.handle});
        ARRAY_EACH (extra, &body->extras)
            commands.take(commands.context,
                          &(struct command){COMMAND_SET_EXTRA, .set_extra = {body->body.handle, *extra}});
    }
    return body;
}
