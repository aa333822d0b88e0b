// The server's hooks, and the order in which the parts of the component take their turns. Each of these
// uses only those before it: omp/, settings.h, follow/, mirror/, link/, local/, routes/, natives/.
#include "client-component/follow/follow.h"
#include "client-component/follow/sending.h"
#include "client-component/link/link.h"
#include "client-component/local/compounds.h"
#include "client-component/local/creation.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/local/models.h"
#include "client-component/local/object_shots.h"
#include "client-component/local/records.h"
#include "client-component/local/rewind.h"
#include "client-component/local/solids.h"
#include "client-component/mirror/carrying.h"
#include "client-component/mirror/entities.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/goals.h"
#include "client-component/mirror/ignoring.h"
#include "client-component/mirror/joints.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/writes.h"
#include "client-component/natives/compounds.h"
#include "client-component/natives/discs.h"
#include "client-component/natives/status.h"
#include "client-component/omp/server.h"
#include "client-component/routes/display.h"
#include "client-component/settings/settings.h"
#include "common/system.h"

// While nothing happens, it is enough to look as often as clients tell the server where they are.
#define IDLE_TICK_SECONDS 0.028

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

// Or the body would run into its own object.
static void take_dynamic_object(int object_id) {
    solids_remove((struct solid_name){object_id, .dynamic = true});
}

static void connected(const struct welcome *welcome) {
    bool other_map = local_map_connected(welcome);
    custom_models_connected(welcome->resumed);
    compounds_connected(welcome);
    records_connected(welcome, other_map);
    rewind_connected();
    if (!welcome->resumed)
        models_expire_all();
    // Rebuilt bodies get the latest collision of their model.
    if (other_map || !welcome->resumed)
        mirror_reindex(other_map);
}

static void take_frame(const struct frame *frame) {
    local_map_frame(frame);
    records_frame(frame);
    rewind_frame(frame);
}

void component_start(void) {
    settings_read();
    follow_start(&(struct follow_setup){settings()->max_updates, settings()->draw_distance, system_now,
                                        body_by_handle, body_by_id, write_command, events_tell_now,
                                        settings()->nearby ? SHOW_NEARBY : SHOW_GLOBAL,
                                        settings()->stream_distance, settings()->player_objects,
                                        settings()->show_to_npcs, take_dynamic_object});
    mirror_start(models_shape, joints_body_removed);
    session_start((struct session_hooks){connected, take_frame, records_restate, records_await_barrier,
                                         records_settle});
    server_listen_for_bullets(object_shots_take);
    link_start();
}

void component_tick(void) {
    static double next_idle_tick;
    double start = system_now();
    if (start < next_idle_tick && outbox_waiting() == 0 && !events_are_queued())
        return;
    rewind_tick(start);
    link_receive(start);
    sending_flush();
    double in_scripts = 0;
    if (events_are_queued()) {
        in_scripts -= system_now();
        events_deliver();
        in_scripts += system_now();
    }
    solids_tick(start + in_scripts);
    follow_tick();
    in_scripts += displays_tick();
    if (entities_tick(start + in_scripts, session_welcome()->settings.rate)) {
        ignoring_tick(start);
        goals_tick(start);
        joints_follow_vehicles();
        carrying_tick(start + in_scripts);
    }
    link_send(start + in_scripts);
    next_idle_tick = link_is_idle(start) ? start + IDLE_TICK_SECONDS : 0;
    status_add_seconds(system_now() - start - in_scripts);
}

void component_script_loaded(struct server_script *script) {
    events_script_loaded(server_script_serial(script));
}

void component_script_unloading(struct server_script *script) {
    joints_drop_script(server_script_serial(script));
    solids_script_unloading(server_script_serial(script));
    mirror_drop_script(server_script_serial(script));
    drafts_drop_script(server_script_serial(script));
    disc_tables_drop_script(server_script_serial(script));
    routes_script_unloading(server_script_serial(script));
    records_script_unloading(server_script_serial(script));
    sending_flush();
}

void component_reset(void) {
    follow_reset();
    displays_reset();
    solids_remove_global();
}

void component_object_destroyed(int object_id) {
    follow_object_destroyed(object_id);
    solids_remove((struct solid_name){object_id});
}

void component_stop(void) {
    link_stop();
    rewind_stop();
    entities_forget();
    ignoring_stop();
    goals_stop();
    carrying_stop();
    joints_stop();
    displays_stop();
    routes_stop();
    records_stop();
    disc_tables_stop();
    solids_stop();
    creation_stop();
    models_clear();
    custom_models_stop();
    drafts_stop();
    compounds_stop();
    local_map_stop();
    follow_stop();
    events_stop();
    session_stop();
    mirror_stop();
}
