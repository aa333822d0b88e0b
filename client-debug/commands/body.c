// bodies, inspect and ray.
#include "client-debug/columns.h"
#include "client-debug/commands.h"
#include "client-debug/joints.h"
#include "client-debug/json.h"
#include "client-debug/session.h"
#include "world/joint_report.h"
#include "world/travel.h"

#include <inttypes.h>

static const char *show_state(const struct body *body) {
    if (body_is_carried(body))
        return "carried";
    if (kind_traits(body->kind)->sleeps)
        return body->awake ? "awake" : "asleep";
    return body_is_travelling(body) ? "travelling" : "-";
}

static void add_body_row(void *columns, const struct owned_body *found) {
    const struct body *body = &found->body;
    columns_add(columns, "%s", name_body(body->kind, body->id).text);
    columns_add(columns, "%s", *found->shard ? found->shard : "-");
    columns_add(columns, "%s", choice_label(shape_kind_choice(), body->shape.kind));
    columns_add(columns, "%d", (int)body->model);
    columns_add(columns, "%s", show_state(body));
    columns_add(columns, "%s", show_vector(body->position).text);
    columns_add(columns, "%s", show_layer(body->world).text);
    columns_add(columns, "%s", show_layer(body->interior).text);
    columns_add(columns, "%016" PRIx64, body->handle);
    columns_end_row(columns);
}

static void add_body_json(void *out, const struct owned_body *found) {
    json_open(out, NULL, '{');
    json_text(out, "shard", found->shard);
    json_fields(out, body_schema(), &found->body);
    json_close(out, '}');
}

static int32_t option_layer(const struct invocation *invocation, const char *name) {
    return option_integer(invocation, name, -1, -1, INT32_MAX);
}

static int run_bodies(const struct invocation *invocation) {
    bool near = option_text(invocation, "near") != NULL;
    if (!near && option_text(invocation, "radius"))
        quit(EXIT_CODE_USAGE, "--radius goes with --near");
    struct body_criteria criteria = {
        .kinds = option_choices(invocation, "kind", body_kind_choice()),
        .id = option_integer(invocation, "id", -1, 0, INT32_MAX),
        .model = option_integer(invocation, "model", -1, INT32_MIN, INT32_MAX),
        .world = option_layer(invocation, "world"),
        .interior = option_layer(invocation, "interior"),
        .shard = option_text(invocation, "shard"),
        .awake = option_text(invocation, "awake") != NULL,
        .asleep = option_text(invocation, "asleep") != NULL,
        .centre = option_vector(invocation, "near", v3_splat(0)),
        .radius = near ? option_number(invocation, "radius", 10, 0, COORDINATE_LIMIT) : -1,
    };
    struct client *client = session_enter(invocation, ROLE_OBSERVER);
    if (invocation->json) {
        byte_buffer out = json_begin('[');
        session_visit_bodies(client, criteria, add_body_json, &out);
        json_end(&out);
    } else {
        struct columns columns = {0};
        columns_heading(&columns, "BODY\tSHARD\tSHAPE\tMODEL\tSTATE\tPOSITION\tWORLD\tINTERIOR\tHANDLE");
        session_visit_bodies(client, criteria, add_body_row, &columns);
        columns_print(&columns);
    }
    client_close(client);
    return EXIT_CODE_DONE;
}

static struct phrase show_flags(uint32_t bits, const char *const *names, size_t count) {
    struct phrase phrase = {"nothing"};
    for (size_t bit = 0, length = 0; bit < count; bit++)
        if (bits & 1u << bit)
            length += (size_t)snprintf(phrase.text + length, sizeof phrase.text - length, "%s%s",
                                       length ? ", " : "", names[bit]);
    return phrase;
}

static void add_motion(struct columns *columns, const struct body_report *report) {
    const struct body *body = &report->body;
    if (body_is_carried(body))
        columns_pair(columns, "state", "carried by %s%s",
                     name_body(body->carrier.kind, body->carrier.id).text,
                     body_is_carried_by(body, handle_identity(body->handle)) ? "" : " of another shard");
    else if (body->awake && *report->wake_reason && report->woken_by)
        columns_pair(columns, "state", "awake: %s, by %016" PRIx64, report->wake_reason, report->woken_by);
    else if (body->awake && *report->wake_reason)
        columns_pair(columns, "state", "awake: %s", report->wake_reason);
    else if (kind_traits(body->kind)->sleeps)
        columns_pair(columns, "state", "%s", show_state(body));
    else if (body->awake && travel_is_turn(body))
        columns_pair(columns, "state", "%s about %s at %g degrees a second",
                     travel_is_endless(body) ? "spinning" : "turning",
                     show_vector(body->travel_position).text, body->turn_speed / RADIANS_PER_DEGREE);
    else if (body_is_travelling(body))
        columns_pair(columns, "state", "travelling to %s at %g m/s", show_vector(body->travel_position).text,
                     body->travel_speed);
    columns_pair(columns, "position", "%s", show_vector(body->position).text);
    columns_pair(columns, "rotation", "%s", show_vector(report->angles).text);
    columns_pair(columns, "velocity", "%s m/s", show_vector(body->velocity).text);
    if (body->kind == BODY_MOVING)
        columns_pair(columns, "spin", "%s rad/s", show_vector(body->spin).text);
    columns_pair(columns, "world", "%s", show_layer(body->world).text);
    columns_pair(columns, "interior", "%s", show_layer(body->interior).text);
}

static void add_properties(struct columns *columns, const struct body *body) {
    static const char *const states[] = {"on the ground", "in water", "in lava", "on a ladder",
                                         "against a wall"};
    const struct choice *types = hit_type_choice();
    if (body->kind == BODY_MOVING)
        columns_pair(columns, "collides with", "%s",
                     show_flags(body->collisions, types->labels, types->count).text);
    if (body->kind == BODY_ZONE)
        columns_pair(columns, "medium", "%s", choice_label(medium_choice(), body->medium));
    else
        columns_pair(columns, "surface", "friction %g, bounce %g", body->friction, body->bounce);
    if (body->kind == BODY_CHARACTER) {
        columns_pair(columns, "character", "%s; %s rules",
                     body->state ? show_flags(body->state, states, COUNT_OF(states)).text : "in the air",
                     choice_label(rules_choice(), body->rules));
        columns_pair(columns, "input", "%g, %g%s%s", body->input.x, body->input.y, body->jump ? ", jump" : "",
                     body->sneak ? ", sneak" : "");
        static const char *const obstacles[] = {"characters", "heavy bodies", "vehicles", "players",
                                                "actors"};
        if (body->speed_factor != 1)
            columns_pair(columns, "speed factor", "%g", body->speed_factor);
        if (body->obstacles)
            columns_pair(columns, "stopped by", "%s; heavy from %g kg",
                         show_flags(body->obstacles, obstacles, COUNT_OF(obstacles)).text, body->heavy_mass);
        const struct goal *goal = &body->goal;
        if (goal->kind == GOAL_PLACE)
            columns_pair(columns, "goal", "%s: to %s, within %g",
                         choice_label(goal_status_choice(), goal->status), show_vector(goal->position).text,
                         goal->range);
        if (goal->kind == GOAL_BODY)
            columns_pair(columns, "goal", "%s: after %016llx, within %g",
                         choice_label(goal_status_choice(), goal->status), (unsigned long long)goal->target,
                         goal->range);
    }
    if (body->kind != BODY_MOVING)
        return;
    columns_pair(columns, "mass", "%g kg%s", body->mass, body->planar ? ", planar" : "");
    columns_pair(columns, "damping", "linear %g, angular %g, rolling %g", body->linear_damping,
                 body->angular_damping, body->rolling_friction);
    if (body->rolling_resistance > 0 || body->air_drag > 0 || body->lift > 0)
        columns_pair(columns, "resistance", "rolling %g, air drag %g, lift %g", body->rolling_resistance,
                     body->air_drag, body->lift);
    if (body->frozen)
        columns_pair(columns, "frozen", "%s", "yes");
    if (body->ignored)
        columns_pair(columns, "ignores", "%016llx", (unsigned long long)body->ignored);
    columns_pair(columns, "gravity", "%g, and an acceleration of %s", body->gravity,
                 show_vector(body->acceleration).text);
    columns_pair(columns, "in water", "buoyancy %g, drag %g", body->buoyancy, body->drag);
    columns_pair(columns, "events", "for hits of %g m/s or more", body->collision_speed);
    columns_pair(columns, "sync error", "%g m", body->sync_error);
}

static void add_joint(void *columns, const struct joint_report *report) {
    columns_pair(columns, "joint", "%s of shard %s, %s to %s: %s, %s; %s", name_joint(&report->joint).text,
                 report->shard, report->a, report->b, show_joint_position(report).text,
                 show_joint_force(report).text, show_joint_settings(&report->joint).text);
}

// The report lasts only until the joints are asked for.
static void print_report(struct client *client, const struct body_report *report) {
    const struct body *body = &report->body;
    struct columns columns = {0};
    columns_pair(&columns, "body", "%s (%016" PRIx64 ")", name_body(body->kind, body->id).text, body->handle);
    columns_pair(&columns, "made by", "%s", report->maker);
    const char *shape = choice_label(shape_kind_choice(), body->shape.kind);
    if (shape_traits(body->shape.kind)->from_model)
        columns_pair(&columns, "shape", "%s of model %d, size %s", shape, (int)body->shape.model,
                     show_vector(body->shape.size).text);
    else
        columns_pair(&columns, "shape", "%s, size %s", shape, show_vector(body->shape.size).text);
    if (body->model != -1)
        columns_pair(&columns, "model", "%d", (int)body->model);
    else if (body->tracked)
        columns_pair(&columns, "model", "none of its own, but a script has asked for an object to follow it");
    else if (!kind_is_entity(body->kind))
        columns_pair(&columns, "model", "none, so players see nothing");
    add_motion(&columns, report);
    add_properties(&columns, body);
    ARRAY_EACH (extra, &report->extras)
        columns_pair(&columns, "extra", "%u = %d", extra->key, (int)extra->value);
    ARRAY_EACH (zone, &report->zones)
        columns_pair(&columns, body->kind == BODY_ZONE ? "holds" : "in zone", "%016" PRIx64, *zone);
    ARRAY_EACH (contact, &report->contacts)
        columns_pair(&columns, "contact", "%s at %s, normal %s, gap %.4f m, impulse %.3g N s",
                     name_party(contact->other).text, show_vector(contact->point).text,
                     show_vector(contact->normal).text, contact->distance, contact->impulse);
    joints_visit(client, body->handle, add_joint, &columns);
    columns_print(&columns);
}

static int run_inspect(const struct invocation *invocation) {
    struct client *client = session_enter(invocation, ROLE_OBSERVER);
    struct target target = {session_find_body(client, invocation->words.items[0])};
    struct body_report report;
    session_call(client, METHOD_INSPECT, &target, &report);
    if (invocation->json) {
        byte_buffer out = json_begin('{');
        json_fields(&out, body_report_schema(), &report);
        json_open(&out, "joints", '[');
        joints_visit(client, target.handle, joints_add_json, &out);
        json_close(&out, ']');
        json_end(&out);
    } else {
        print_report(client, &report);
    }
    client_close(client);
    return EXIT_CODE_DONE;
}

static void add_sighting(struct columns *columns, const struct sighting *sighting) {
    bool passed = *sighting->passed_because;
    columns_pair(columns, passed ? "passed" : "hit", "%s%s%s after %.3f m, at %s", sighting->what,
                 *sighting->name ? " " : "", sighting->name, sighting->distance,
                 show_vector(sighting->point).text);
    if (passed)
        columns_pair(columns, "  because", "%s", sighting->passed_because);
    if (sighting->type == HIT_WATER)
        return;
    columns_pair(columns, "  made by", "%s%s", sighting->maker,
                 sighting->invisible ? ", with no model for players to see" : "");
    columns_pair(columns, "  stands at", "%s, rotation %s, world %s, interior %s",
                 show_vector(sighting->origin).text, show_vector(sighting->angles).text,
                 show_layer(sighting->world).text, show_layer(sighting->interior).text);
    if (sighting->handle)
        columns_pair(columns, "  handle", "%016" PRIx64, sighting->handle);
    else
        columns_pair(columns, "  surface", "%s", sighting->surface);
    if (!passed)
        columns_pair(columns, "  normal", "%s", show_vector(sighting->normal).text);
}

static int run_ray(const struct invocation *invocation) {
    struct ray_question question = {words_vector(invocation, 0), words_vector(invocation, 3),
                                    option_layer(invocation, "world"), option_layer(invocation, "interior")};
    const char *body = option_text(invocation, "as");
    if (body && (option_text(invocation, "world") || option_text(invocation, "interior")))
        quit(EXIT_CODE_USAGE, "with --as, the world and the interior are the body's own");
    struct client *client = session_enter(invocation, ROLE_OBSERVER);
    question.body = body ? session_find_body(client, body) : 0;
    struct ray_story story;
    session_call(client, METHOD_EXPLAIN_RAY, &question, &story);
    if (invocation->json) {
        json_print_record(ray_story_schema(), &story);
    } else {
        struct columns columns = {0};
        ARRAY_EACH (sighting, &story.sightings)
            add_sighting(&columns, sighting);
        if (!story.found)
            columns_pair(&columns, "hit", "nothing");
        columns_print(&columns);
    }
    client_close(client);
    return EXIT_CODE_DONE;
}

static const struct option_spec bodies_options[] = {
    {"kind", "KINDS", "object, static, zone, character, player, vehicle or actor; commas join them"},
    {"shard", "NAME", "those that this shard owns"},
    {"id", "N", "those that scripts know by this id"},
    {"model", "N", "those that look like, or are shaped by, this model"},
    {"world", "N", "those that exist in this virtual world"},
    {"interior", "N", "those that exist in this interior"},
    {"awake", NULL, "those that are awake or travelling"},
    {"asleep", NULL, "those that sleep"},
    {"near", "X,Y,Z", "those whose bounds come within the radius of this point"},
    {"radius", "METRES", "for --near (default: 10)"},
    {0},
};

const struct command_spec bodies_command = {"bodies", "", "Lists bodies; each option narrows the list.",
                                            .run = run_bodies, .options = bodies_options};

const struct command_spec inspect_command = {
    "inspect",
    "BODY",
    "Tells all about a body: who made it, its properties, contacts and joints, why it is awake.",
    1,
    1,
    run_inspect,
    .more = BODY_HELP};

static const struct option_spec ray_options[] = {
    {"world", "N", "cast it in this virtual world (default: all)"},
    {"interior", "N", "cast it in this interior (default: all)"},
    {"as", "BODY", "meet only what this body would meet"},
    {0},
};

const struct command_spec ray_command = {
    "ray",
    "X Y Z X Y Z",
    "Names what a ray hits and who made it, and why it passes through other things.",
    6,
    6,
    run_ray,
    ray_options,
    BODY_HELP};
