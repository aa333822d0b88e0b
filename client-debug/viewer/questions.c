// What the page asks about one thing: a body, its joints, the contacts and the navigation mesh nearby, a
// player, a click on the map, and whether two meet.
#include "client-debug/joints.h"
#include "client-debug/json.h"
#include "client-debug/viewer/live.h"

#include "common/rotation.h"
#include "world/joint_report.h"
#include "world/ray.h"

#define PICK_METRES 3000.0

enum { JOINTS_LISTED_LIMIT = 16 };

// From the mirror alone, so with no contacts.
static void describe_mirrored_body(const struct viewer *viewer, const struct mirror_slot *slot,
                                   byte_buffer *out) {
    struct shard_names names = mirror_shard_names(viewer->mirror);
    struct phrase maker = name_maker(&slot->body, names);
    json_record(out, NULL, body_report_schema(),
                &(struct body_report){.body = slot->body,
                                      .angles = quat_to_euler(slot->body.rotation),
                                      .shard = names.find(names.context, handle_identity(slot->body.handle)),
                                      .maker = maker.text,
                                      .extras = {slot->extras.items, slot->extras.count}});
}

static void relay(struct viewer *viewer, enum method method, const void *params, void *result,
                  struct http_response *response) {
    struct error error;
    if (live_call(viewer, method, params, result, &error))
        json_record(&response->body, NULL, method_info(method)->result(), result);
    else
        http_refuse(response, 503, "%s", error.text);
}

void serve_body(struct viewer *viewer, const char *query, struct http_response *response) {
    response->type = JSON_TYPE;
    const struct mirror_slot *slot = query_body(viewer, query, "body", response);
    if (slot && viewer->live && !viewer->stalled)
        relay(viewer, METHOD_INSPECT, &(struct target){slot->body.handle}, &(struct body_report){0},
              response);
    else if (slot)
        describe_mirrored_body(viewer, slot, &response->body);
}

static const struct body *mirrored_body(const struct mirror *mirror, uint64_t handle) {
    const struct mirror_slot *slot = mirror_find(mirror, handle);
    return slot ? &slot->body : NULL;
}

// Only a daemon knows the loads.
void serve_joints(struct viewer *viewer, const char *query, struct http_response *response) {
    const struct mirror *mirror = viewer->mirror;
    uint64_t body = query_handle(query, "body"), handles[JOINTS_LISTED_LIMIT];
    size_t count = 0;
    for (const struct kept_joint *kept = NULL;
         body && count < JOINTS_LISTED_LIMIT &&
         (kept = joint_set_next_of_body(&mirror->records.joints, body, kept));)
        handles[count++] = kept->joint.handle;
    byte_buffer *out = &response->body;
    response->type = JSON_TYPE;
    json_open(out, NULL, '[');
    for (size_t i = 0; i < count; i++) {
        struct joint_load load;
        struct error ignored;
        bool loaded = viewer->live && live_call(viewer, METHOD_JOINT_LOAD, &(struct joint_target){handles[i]},
                                                &load, &ignored);
        // Frames that came with the answer may have changed the mirror.
        mirror = viewer->mirror;
        const struct kept_joint *kept = joint_set_find(&mirror->records.joints, handles[i]);
        if (!kept)
            continue;
        const struct joint *joint = &kept->joint;
        struct joint_story story = joint_story(kept, mirrored_body(mirror, joint->a),
                                               mirrored_body(mirror, joint->b), mirror_shard_names(mirror));
        json_open(out, NULL, '{');
        json_text(out, "name", name_joint(joint).text);
        json_handle(out, "other", joint->a == body ? joint->b : joint->a);
        json_text(out, "position", show_joint_position(&story.report).text);
        json_text(out, "settings", show_joint_settings(joint).text);
        json_number(out, "force", loaded && load.handle ? (float)load.force : NAN);
        json_close(out, '}');
    }
    json_close(out, ']');
}

void serve_contacts(struct viewer *viewer, const char *query, struct http_response *response) {
    struct contact_search search = {query_vector(query, ""), query_number(query, "radius"),
                                    query_integer(query, "world"), query_integer(query, "interior")};
    struct contact_reports reports = {0};
    response->type = JSON_TYPE;
    if (viewer->live && !viewer->stalled && !viewer->problem.text[0])
        relay(viewer, METHOD_CONTACTS, &search, &reports, response);
    else
        json_record(&response->body, NULL, contact_reports_schema(), &reports);
}

// A recording and a daemon of an earlier release have no mesh.
void serve_walk(struct viewer *viewer, const char *query, struct http_response *response) {
    struct walk_view_query question = {query_vector(query, ""), query_number(query, "radius"),
                                       query_integer(query, "world"), query_integer(query, "interior"),
                                       query_handle(query, "body")};
    struct walk_view view;
    struct error ignored;
    if (!viewer->live || viewer->stalled || !live_call(viewer, METHOD_WALK_VIEW, &question, &view, &ignored))
        view = (struct walk_view){WALK_NO_MESH};
    response->type = JSON_TYPE;
    json_record(&response->body, NULL, walk_view_schema(), &view);
}

// A recording, a daemon of an earlier release and a shard that has left all have no players to tell of.
void serve_players(struct viewer *viewer, const char *query, struct http_response *response) {
    struct viewer_question question = {(uint32_t)clamp(query_number(query, "identity"), 0, UINT32_MAX),
                                       query_integer(query, "player")};
    struct viewer_report report;
    struct error ignored;
    if (!viewer->live || viewer->stalled || !live_call(viewer, METHOD_VIEWERS, &question, &report, &ignored))
        report = (struct viewer_report){0};
    response->type = JSON_TYPE;
    json_record(&response->body, NULL, viewer_report_schema(), &report);
}

static struct traveller traveller_of(const struct mirror_slot *slot) {
    return (struct traveller){&slot->body, slot->body.world, slot->body.interior};
}

static void put_verdict(byte_buffer *out, const struct body *body, struct phrase reason) {
    struct error verdict;
    if (reason.text[0])
        error_set(&verdict, "%s passes through, because %s.", name_body(body->kind, body->id).text,
                  reason.text);
    else
        error_set(&verdict, "solid to %s.", name_body(body->kind, body->id).text);
    json_text(out, "verdict", verdict.text);
}

// Bodies are picked by the page, which has their triangles.
void serve_pick(struct viewer *viewer, const char *query, struct http_response *response) {
    const struct mirror *mirror = viewer->mirror;
    vec3 from = query_vector(query, ""),
         to = v3_add_scaled(from, v3_normalize(query_vector(query, "d")), PICK_METRES);
    struct query_world world = {viewer->map, mirror->records.removals, &(struct body_index){0}};
    struct query_filter filter = {query_integer(query, "world"), query_integer(query, "interior"),
                                  (query_number(query, "map") ? COLLIDE_MAP : 0) |
                                      (query_number(query, "water") ? COLLIDE_WATER : 0)};
    struct hit hit;
    ray_cast(&world, from, to, &filter, false, &hit);
    bool is_water = hit.party.type == HIT_WATER;

    byte_buffer *out = &response->body;
    response->type = JSON_TYPE;
    json_open(out, NULL, '{');
    json_flag(out, "hit", hit.found);
    if (hit.found) {
        struct sight sight =
            is_water ? sight_water() : sight_placement(viewer->map, hit.placement, (uint8_t)hit.material);
        struct sighting sighting = sighting_of(&sight);
        sighting.distance = hit.fraction * PICK_METRES;
        sighting.point = hit.point;
        sighting.normal = is_water ? v3(0, 0, 1) : hit.normal;
        json_fields(out, sighting_schema(), &sighting);
        const struct mirror_slot *asker = mirror_find(mirror, query_handle(query, "body"));
        if (asker)
            put_verdict(out, &asker->body,
                        is_water
                            ? why_passes_water(traveller_of(asker))
                            : why_passes_placement(traveller_of(asker), viewer->map, mirror->records.removals,
                                                   hit.placement, mirror_shard_names(mirror)));
    }
    json_close(out, '}');
}

void serve_meet(struct viewer *viewer, const char *query, struct http_response *response) {
    const struct mirror_slot *asker = query_body(viewer, query, "body", response);
    const struct mirror_slot *other = asker ? query_body(viewer, query, "other", response) : NULL;
    if (!other)
        return;
    response->type = JSON_TYPE;
    json_open(&response->body, NULL, '{');
    struct phrase reason = why_passes_body(traveller_of(asker), &other->body);
    if (other != asker)
        put_verdict(&response->body, &asker->body,
                    *reason.text
                        ? reason
                        : why_passes_joined(&viewer->mirror->records.joints, &asker->body, &other->body));
    json_close(&response->body, '}');
}
