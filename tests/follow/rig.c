#include "tests/follow/rig.h"

#include "client-component/follow/follow.h"
#include "client-component/follow/reports.h"
#include "client-component/follow/sending.h"
#include "tests/map/fixtures.h"

#include <assert.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct rig rig;
static struct rig_options options;
static ARRAY(struct object_order) orders;

void *ComponentEntryPoint(void);

double rig_now(void) {
    return host_now(rig.host);
}

double rig_step_time(uint64_t step) {
    return (double)step / rig.settings.rate;
}

struct body *rig_body(int id) {
    bool lives = id >= 0 && (size_t)id < rig.bodies.count && rig.bodies.items[id].body.handle;
    return lives ? &rig.bodies.items[id].body : NULL;
}

int rig_id(uint64_t handle) {
    return (int)(uint32_t)handle - 1;
}

static const struct body *body_by_id(int id) {
    return rig_body(id);
}

static const struct body *body_by_handle(uint64_t handle) {
    return rig_body(rig_id(handle));
}

static void tell_daemon(const struct command *command) {
    struct resolved_command order = {*command};
    struct error error;
    fixture_require(command_check(&order.command, &error), &error);
    if (command->op == COMMAND_CREATE)
        order.shape = (struct shape){
            order.command.create.shape, rig.hull,
            .compound = order.command.create.shape.kind == SHAPE_COMPOUND ? rig.compound : NULL};
    if (rig.engine)
        engine_apply(rig.engine, &order);
}

static unsigned write_everywhere(const struct command *command) {
    struct rig_body *record = &rig.bodies.items[rig_id(command_handle(command))];
    assert(command_fits(command, &record->body));
    unsigned changed = body_apply(&record->body, command);
    tell_daemon(command);
    return changed;
}

void rig_write_elsewhere(const struct command *command) {
    write_everywhere(command);
}

void rig_write(const struct command *command) {
    if (write_everywhere(command) & CHANGED_POSE)
        follow_body_teleported(body_by_handle(command_handle(command)), rig.engine != NULL);
    sending_flush();
}

void rig_set(int id, enum property property, double value) {
    rig_write(&(struct command){COMMAND_SET, .set = {rig_body(id)->handle, property, value}});
}

void rig_set_vector(int id, enum property property, vec3 value) {
    rig_write(&(struct command){COMMAND_SET_VECTOR, .set_vector = {rig_body(id)->handle, property, value}});
}

void rig_set_rotation(int id, quat rotation) {
    rig_write(&(struct command){COMMAND_SET_ROTATION, .set_rotation = {rig_body(id)->handle, rotation}});
}

static struct body make_body(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    body.model = kind == BODY_MOVING ? RIG_MODEL : -1;
    return body;
}

struct body rig_ball(double radius, vec3 position) {
    return make_body(BODY_MOVING, sphere_spec(radius), position);
}

struct body rig_box(vec3 size, vec3 position) {
    return make_body(BODY_MOVING, box_spec(size), position);
}

struct body rig_wall(vec3 size, vec3 position) {
    return make_body(BODY_STATIC, box_spec(size), position);
}

struct body rig_character(vec3 position) {
    return make_body(BODY_CHARACTER, box_spec(v3(0.6, 0.6, 1.8)), position);
}

int rig_create(struct body body) {
    int id = body.id = (int)rig.bodies.count;
    body.handle = handle_make(RIG_IDENTITY, (uint32_t)id + 1);
    array_push(&rig.bodies, (struct rig_body){body, body_place(&body), rig_now(), rig_now()});
    tell_daemon(&(struct command){COMMAND_CREATE, .create = body});
    follow_body_added(id, rig_body(id));
    sending_flush();
    return id;
}

void rig_destroy(int id) {
    uint64_t handle = rig_body(id)->handle;
    follow_body_removed(handle);
    rig_body(id)->handle = 0;
    sending_flush();
    tell_daemon(&(struct command){COMMAND_DESTROY, .destroy = {handle}});
}

int rig_object(int id) {
    return CALL(rig.script, "A3D_GetObjectID", id);
}

static void take_motion(const struct motion *motion) {
    struct rig_body *record = &rig.bodies.items[rig_id(motion->handle)];
    record->before = body_place(&record->body);
    record->moved_in = rig.step;
    record->still_since = rig_step_time(rig.step);
    body_take_motion(&record->body, motion);
    if (record->body.kind == BODY_CHARACTER)
        follow_character_moved(&record->body);
}

static void step(void) {
    rig.result = engine_step(rig.engine);
    orders.count = 0;
    ARRAY_EACH (each, &rig.result.orders)
        array_push(&orders, each->order);
    rig.step = rig.result.step;
    for (size_t i = 0; i < rig.result.motions.count; i++)
        take_motion(&rig.result.motions.items[i]);
    for (size_t i = 0; i < rig.result.moves.count; i++)
        array_push(&rig.moves, rig.result.moves.items[i]);
    struct frame frame = {.step = rig.step,
                          .age = rig_now() - rig_step_time(rig.step),
                          .motions = {rig.result.motions.items, rig.result.motions.count},
                          .moves = {rig.result.moves.items, rig.result.moves.count},
                          .orders = {orders.items, orders.count},
                          .watched = rig.watched};
    follow_take_frame(&frame, rig.settings.rate);
    if (rig.on_step)
        rig.on_step(rig.step_context);
}

static void send_news(void) {
    struct batch batch = {0};
    reports_fill_batch(&batch);
    rig.budget = batch.budget;
    engine_budget(rig.engine, RIG_IDENTITY, &batch.budget);
    for (size_t i = 0; i < batch.reports.count; i++) {
        engine_report(rig.engine, RIG_IDENTITY, &batch.reports.items[i]);
        array_push(&rig.reports, batch.reports.items[i]);
    }
    ARRAY_EACH (viewer, &batch.viewers) {
        assert(viewer_state_is_sane(viewer));
        stream_take_viewer(engine_stream(rig.engine), RIG_IDENTITY, viewer);
        rig.viewers[viewer->player] = *viewer;
    }
    ARRAY_EACH (shown, &batch.shown)
        stream_take_shown(engine_stream(rig.engine), RIG_IDENTITY, shown);
}

static void tell(uint64_t handle, const char *name, int player, int object) {
    if (body_by_handle(handle))
        server_call_public(server_script_at(0), name, (cell[]){rig_id(handle), player, object}, 3, NULL);
}

void component_start(void) {
    follow_start(
        &(struct follow_setup){.max_updates = options.max_updates ? options.max_updates : 1000,
                               .draw_distance = options.draw_distance,
                               .now = rig_now,
                               .body_by_handle = body_by_handle,
                               .body_by_id = body_by_id,
                               .write = rig_write,
                               .tell = tell,
                               .show_mode = options.nearby ? SHOW_NEARBY : SHOW_GLOBAL,
                               .stream_distance = options.stream_distance ? options.stream_distance : 200,
                               .player_objects = options.player_objects ? options.player_objects : 300,
                               .show_to_npcs = options.show_to_npcs});
}

void component_tick(void) {
    while (rig.engine && rig_step_time(rig.step + 1) + RIG_DELIVERY_SECONDS <= rig_now())
        step();
    if (rig.on_tick)
        rig.on_tick(rig.tick_context);
    follow_tick();
    if (rig.engine && reports_are_due())
        send_news();
}

void component_script_loaded(struct server_script *script) {
    (void)script;
}

void component_script_unloading(struct server_script *script) {
    (void)script;
}

void component_reset(void) {
    follow_reset();
}

void component_object_destroyed(int object_id) {
    follow_object_destroyed(object_id);
}

void component_stop(void) {
    follow_stop();
}

void rig_start(struct rig_options chosen) {
    options = chosen;
    rig = (struct rig){.settings = {.rate = options.rate ? options.rate : 60,
                                    .sync_error = 0.1,
                                    .sync_horizon = options.sync_horizon ? options.sync_horizon : 0.3,
                                    .collision_speed = 1,
                                    .bounce_speed = 0.1,
                                    .contact_distance = 0.02,
                                    .floor = -100}};
    rig.map = options.map ? options.map : (rig.own_map = fixture_flat_map(options.origin, 100, 4));
    rig.engine = engine_create(rig.map, &rig.settings, 0);
    rig.host = host_create(&(struct host_options){.entry_point = ComponentEntryPoint,
                                                  .daemon_program = "",
                                                  .manual_clock = true,
                                                  .streamer = options.streamer,
                                                  .large_object_pool = options.large_object_pool});
    host_set_int(rig.host, "network.acks_limit", options.acks_limit ? options.acks_limit : 3000);
    host_start(rig.host);
    rig.script = host_load_filterscript(rig.host);
    rig_tick();
}

void rig_stop(void) {
    host_destroy(rig.host);
    if (rig.engine)
        engine_destroy(rig.engine);
    if (rig.own_map)
        map_close(rig.own_map);
    array_free(&rig.bodies);
    array_free(&rig.moves);
    array_free(&orders);
    array_free(&rig.reports);
}

void rig_apart(void (*run)(void *data), void *data, size_t size) {
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
    memcpy(shared, data, size);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        run(shared);
        exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        exit(1);
    memcpy(data, shared, size);
    munmap(shared, size);
}

void rig_tick(void) {
    host_tick_after(rig.host, RIG_TICK_SECONDS);
}

void rig_run(double seconds) {
    for (double end = rig_now() + seconds; rig_now() < end;)
        rig_tick();
}

bool rig_run_to_rest(int id, double seconds) {
    for (double end = rig_now() + seconds; rig_body(id)->awake && rig_now() < end;)
        rig_tick();
    rig_run(0.11);
    return !rig_body(id)->awake;
}

void rig_lose_daemon(void) {
    engine_destroy(rig.engine);
    rig.engine = NULL;
    follow_link_changed(false);
}

void rig_restore_daemon(void) {
    rig.step = (uint64_t)(rig_now() * rig.settings.rate);
    rig.engine = engine_create(rig.map, &rig.settings, rig.step);
    follow_daemon_changed(true);
    follow_link_changed(true);
    ARRAY_EACH (record, &rig.bodies) {
        if (record->body.handle)
            tell_daemon(&(struct command){COMMAND_CREATE, .create = record->body});
    }
}
