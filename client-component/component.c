// The server's hooks, and the order in which the parts of the component take their turns.
#include "client-component/follow/follow.h"
#include "client-component/link/link.h"
#include "client-component/link/session.h"
#include "client-component/local/queries.h"
#include "client-component/mirror/entities.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/outbox.h"
#include "client-component/natives/natives.h"
#include "client-component/settings.h"
#include "common/system.h"

// While nothing happens, it is enough to look as often as clients tell the server where they are.
#define CALM_TICK_SECONDS 0.028

static const struct body *body_by_handle(uint64_t handle) {
    const struct mirror_body *body = mirror_by_handle(handle);
    return body ? &body->body : NULL;
}

static const struct body *body_by_id(int id) {
    const struct mirror_body *body = mirror_by_id(id);
    return body ? &body->body : NULL;
}

static void write_command(const struct command *command) {
    struct mirror_body *body = mirror_by_handle(command_handle(command));
    if (body)
        mirror_write(body, *command);
}

void component_start(void) {
    static struct follow_setup follow = {.now = system_now,
                                         .body_by_handle = body_by_handle,
                                         .body_by_id = body_by_id,
                                         .write = write_command};
    settings_read();
    follow.max_updates = settings()->max_updates;
    follow.draw_distance = settings()->draw_distance;
    mirror_start();
    session_start();
    follow_start(&follow);
    queries_start();
    add_object_natives();
    add_property_natives();
    add_character_natives();
    add_status_natives();
    link_start();
}

void component_tick(void) {
    static double next_calm_tick;
    double start = system_now();
    if (start < next_calm_tick && outbox_waiting() == 0 && !events_are_queued())
        return;
    link_receive(start);
    double in_scripts = 0;
    if (events_are_queued()) {
        in_scripts -= system_now();
        events_deliver();
        in_scripts += system_now();
    }
    follow_tick();
    entities_tick(start + in_scripts);
    link_send(start + in_scripts);
    next_calm_tick = link_is_up() && session_is_calm(start) ? start + CALM_TICK_SECONDS : 0;
    status_add_seconds(system_now() - start - in_scripts);
}

void component_script_loaded(struct server_script *script) {
    events_script_loaded(server_script_serial(script));
}

void component_script_unloading(struct server_script *script) {
    mirror_drop_script(server_script_serial(script));
    queries_script_unloading(script);
}

void component_reset(void) {
    follow_reset();
}

void component_object_destroyed(int object_id) {
    follow_object_destroyed(object_id);
}

void component_stop(void) {
    link_stop();
    entities_forget();
    queries_stop();
    follow_stop();
    events_stop();
    session_stop();
    mirror_stop();
}
