// spawn, push, destroy, pause, step and resume.
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/session.h"

#include "common/rotation.h"
#include "common/system.h"
#include "common/text.h"
#include "world/explain.h"

#include <inttypes.h>
#include <string.h>

#define SECONDS_ALLOWED_A_STEP 0.1

static void print_handle(const struct invocation *invocation, struct target target) {
    if (invocation->json)
        json_print_record(target_schema(), &target);
    else
        printf("%016" PRIx64 "\n", target.handle);
}

static struct shape_spec read_primitive(const struct invocation *invocation) {
    const char *name = invocation->words.items[0];
    double radius = option_number(invocation, "radius", 0.5, SIZE_LOWEST, SIZE_LIMIT);
    double height = option_number(invocation, "height", 4 * radius, SIZE_LOWEST, SIZE_LIMIT);
    if (strcmp(name, "sphere") == 0)
        return sphere_spec(radius);
    if (strcmp(name, "box") == 0)
        return box_spec(option_vector(invocation, "size", v3_splat(1)));
    if (strcmp(name, "cylinder") == 0)
        return cylinder_spec(radius, height);
    if (strcmp(name, "capsule") == 0)
        return capsule_spec(radius, height);
    quit(EXIT_CODE_USAGE, "a shape is sphere, box, cylinder, capsule or a model's id; not \"%s\"", name);
}

static struct body body_of_model(struct client *client, int32_t model, enum body_kind kind) {
    struct model_info info;
    struct model_request request = {model, kind == BODY_STATIC, kind == BODY_MOVING};
    for (session_call(client, METHOD_MODEL, &request, &info); info.pending;
         session_call(client, METHOD_MODEL, &request, &info))
        system_sleep(0.01);
    if (info.problem[0])
        quit(EXIT_CODE_FAILED, "model %d: %s", (int)model, info.problem);
    if (kind == BODY_STATIC ? !info.is_solid : !info.can_move)
        quit(EXIT_CODE_FAILED, "model %d has no collision", (int)model);
    struct body body = kind == BODY_MOVING ? info.moving : body_defaults(kind);
    body.shape = kind == BODY_STATIC ? info.exact : info.moving.shape;
    body.model = kind == BODY_MOVING ? model : -1;
    return body;
}

static int run_spawn(const struct invocation *invocation) {
    const char *shape = invocation->words.items[0], *kind_text = option_text(invocation, "kind");
    enum body_kind kind =
        kind_text ? parse_choice("--kind", kind_text, strlen(kind_text), body_kind_choice()) : BODY_MOVING;
    if (kind == BODY_CHARACTER || kind_is_entity(kind))
        quit(EXIT_CODE_USAGE, "--kind is moving, static or zone");
    bool is_model = strspn(shape, "-0123456789") == strlen(shape);
    struct body body = body_defaults(kind);
    if (!is_model)
        body.shape = read_primitive(invocation);
    vec3 position = words_vector(invocation, 1);

    struct client *client = session_enter(invocation, ROLE_ADMIN);
    if (is_model)
        body = body_of_model(client, parse_integer("a model", shape, INT32_MIN, INT32_MAX), kind);
    body.position = position;
    body.rotation = quat_from_euler(option_vector(invocation, "rotation", v3_splat(0)));
    body.velocity = option_vector(invocation, "velocity", body.velocity);
    body.mass = option_number(invocation, "mass", body.mass, MASS_LOWEST, MASS_LIMIT);
    body.model = option_integer(invocation, "model", body.model, INT32_MIN, INT32_MAX);
    body.world = option_integer(invocation, "world", -1, -1, INT32_MAX);
    body.interior = option_integer(invocation, "interior", -1, -1, INT32_MAX);
    struct target target;
    session_call(client, METHOD_SPAWN, &body, &target);
    print_handle(invocation, target);
    client_close(client);
    return EXIT_CODE_DONE;
}

// Sends a command about the body of the first word, whose handle goes in `*handle`.
static int write_about_body(const struct invocation *invocation, struct command *command, uint64_t *handle) {
    struct client *client = session_enter(invocation, ROLE_ADMIN);
    *handle = session_find_body(client, invocation->words.items[0]);
    session_call(client, METHOD_WRITE, &(struct admin_writes){{command, 1}}, NULL);
    if (invocation->json)
        print_handle(invocation, (struct target){*handle});
    client_close(client);
    return EXIT_CODE_DONE;
}

static int run_push(const struct invocation *invocation) {
    struct command command = {COMMAND_PUSH, .push = {.impulse = words_vector(invocation, 1),
                                                     .at_point = option_text(invocation, "at") != NULL,
                                                     .point = option_vector(invocation, "at", v3_splat(0))}};
    return write_about_body(invocation, &command, &command.push.handle);
}

static int run_destroy(const struct invocation *invocation) {
    struct command command = {COMMAND_DESTROY};
    return write_about_body(invocation, &command, &command.destroy.handle);
}

static int set_pace(const struct invocation *invocation, struct pace_request pace) {
    struct client *client = session_enter(invocation, ROLE_ADMIN);
    if (!option_text(invocation, "timeout"))
        client_set_timeout(client, 10 + pace.steps * SECONDS_ALLOWED_A_STEP);
    struct space_status space;
    session_call(client, METHOD_PACE, &pace, &space);
    struct phrase name;
    if (invocation->json)
        json_print_record(space_status_schema(), &space);
    else
        printf("space %s is %s at step %" PRIu64 "\n", text_escape(name.text, sizeof name.text, space.name),
               choice_label(space_state_choice(), space.state), space.step);
    client_close(client);
    return EXIT_CODE_DONE;
}

static int run_pause(const struct invocation *invocation) {
    return set_pace(invocation, (struct pace_request){.paused = true});
}

static int run_step(const struct invocation *invocation) {
    int32_t steps =
        invocation->words.count ? parse_integer("step", invocation->words.items[0], 1, INT32_MAX) : 1;
    return set_pace(invocation, (struct pace_request){.paused = true, .steps = (uint32_t)steps});
}

static int run_resume(const struct invocation *invocation) {
    return set_pace(invocation, (struct pace_request){.paused = false});
}

static const struct option_spec spawn_options[] = {
    {"kind", "KIND", "object, static or zone (default: object)"},
    {"radius", "METRES", "of a sphere, a cylinder or a capsule (default: 0.5)"},
    {"height", "METRES", "of a cylinder or a capsule (default: four radii)"},
    {"size", "X,Y,Z", "of a box (default: 1,1,1)"},
    {"mass", "KG", "default: 1, or the model's"},
    {"model", "N", "what players see (default: nothing, or the model that moves)"},
    {"rotation", "X,Y,Z", "in degrees, as CreateObject takes them"},
    {"velocity", "X,Y,Z", "in metres a second"},
    {"world", "N", "its virtual world (default: all)"},
    {"interior", "N", "its interior (default: all)"},
    {0},
};

const struct command_spec spawn_command = {
    "spawn",
    "SHAPE X Y Z",
    "Makes a body and prints its handle (admin).",
    4,
    4,
    run_spawn,
    spawn_options,
    "A SHAPE is sphere, box, cylinder, capsule or a model's id. No shard owns the body; it lasts until it\n"
    "is destroyed, the space closes or the daemon stops."};

static const struct option_spec push_options[] = {
    {"at", "X,Y,Z", "the point in the world where it acts (default: the centre of mass)"},
    {0},
};

const struct command_spec push_command = {
    "push",       "BODY X Y Z", "Gives a body an impulse, in kg m/s (admin).", 4, 4, run_push,
    push_options, BODY_HELP};
const struct command_spec destroy_command = {
    "destroy", "BODY", "Takes a body away (admin).", 1, 1, run_destroy, .more = BODY_HELP};
const struct command_spec pause_command = {"pause", "", "Stops a space from stepping, until resume (admin).",
                                           .run = run_pause,
                                           .more = "Scripts can still write to it and ask it questions."};
const struct command_spec step_command = {"step", "[N]", "Pauses a space, and makes one step or N (admin).",
                                          0,      1,     run_step};
const struct command_spec resume_command = {"resume", "", "Lets a paused space run again (admin).",
                                            .run = run_resume};
