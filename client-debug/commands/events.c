// events: what happens in a space, as it happens.
#include "client-debug/columns.h"
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/mirror.h"
#include "client-debug/session.h"
#include "world/joint_report.h"

#include "common/system.h"

#include <inttypes.h>

struct event_stream {
    struct mirror *mirror; // For the names of bodies.
    uint32_t kinds;
    uint64_t body;
    int32_t left;
    bool json;
};

static struct phrase name_handle(const struct mirror *mirror, uint64_t handle) {
    const struct mirror_slot *slot = mirror_find(mirror, handle);
    if (slot)
        return name_body(slot->body.kind, slot->body.id);
    const struct kept_joint *kept = joint_set_find(&mirror->records.joints, handle);
    if (kept)
        return name_joint(&kept->joint);
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%016" PRIx64, handle);
    return phrase;
}

static void print_event(const struct mirror *mirror, const struct event *event, const char *subject) {
    struct phrase other = mirror_find(mirror, event->other.handle) ? name_handle(mirror, event->other.handle)
                                                                   : name_party(event->other);
    const char *verb = choice_label(event_kind_choice(), event->kind);
    printf("step %" PRIu64 ": ", mirror->step);
    if (event->kind == EVENT_ENTERED || event->kind == EVENT_LEFT)
        printf("%s %s %s", other.text, verb, subject);
    else if (event->kind == EVENT_COLLIDED)
        printf("%s hit %s with %.2f m/s", subject, other.text, event->amount);
    else if (event->kind == EVENT_BROKEN)
        printf("%s broke under %.0f N", subject, event->amount);
    else if (event->kind == EVENT_LANDED)
        printf("%s landed after %.2f m", subject, event->amount);
    else if (event->kind == EVENT_STATE_CHANGED)
        printf("%s went from state %u to %u", subject, event->old_state, event->state);
    else
        printf("%s %s", subject, verb);
    printf(" at %s\n", show_vector(event->position).text);
}

static void print_event_json(const struct mirror *mirror, const struct event *event, const char *subject) {
    struct shard_names names = mirror_shard_names(mirror);
    byte_buffer out = json_begin('{');
    json_number(&out, "step", (double)mirror->step);
    json_text(&out, "name", subject);
    json_text(&out, "shard", names.find(names.context, handle_identity(event->subject)));
    json_fields(&out, event_schema(), event);
    json_end(&out);
}

static bool is_wanted(const struct event_stream *stream, const struct event *event) {
    return (!stream->kinds || (event->kind < 32 && stream->kinds & 1u << event->kind)) &&
           (!stream->body || stream->body == event->subject || stream->body == event->other.handle);
}

static void hear(void *context, struct client *client, enum method method) {
    struct event_stream *stream = context;
    struct frame frame;
    struct error error;
    if (method != METHOD_FRAME || !client_read(client, &frame, &error))
        return;
    // Destroyed bodies and joints leave the mirror only after the frame's events are printed, which need
    // their names.
    struct frame departures = {.step = frame.step,
                               .destroyed = {frame.destroyed.items, frame.destroyed.count}};
    departures.joints = frame.joints;
    frame.destroyed.count = frame.removals.count = frame.joints.count = 0;
    ARRAY_EACH (joint, &departures.joints)
        if (!joint->gone)
            mirror_take_frame(stream->mirror, &(struct frame){frame.step, .joints = {joint, 1}});
    mirror_take_frame(stream->mirror, &frame);
    if (frame.events_lost)
        remark("%u events were lost, because this output was read too slowly", frame.events_lost);
    ARRAY_EACH (event, &frame.events) {
        if (stream->left == 0 || !is_wanted(stream, event))
            continue;
        (stream->json ? print_event_json : print_event)(stream->mirror, event,
                                                        name_handle(stream->mirror, event->subject).text);
        stream->left -= stream->left > 0;
    }
    fflush(stdout);
    mirror_take_frame(stream->mirror, &departures);
}

static int run_events(const struct invocation *invocation) {
    struct event_stream stream = {.kinds = option_choices(invocation, "kind", event_kind_choice()),
                                  .left = option_integer(invocation, "count", -1, 1, INT32_MAX),
                                  .json = invocation->json};
    double seconds = option_number(invocation, "seconds", INFINITY, 0, 1e9);
    struct client *client = session_enter(invocation, ROLE_OBSERVER);
    if (option_text(invocation, "body"))
        stream.body = session_find_body(client, option_text(invocation, "body"));
    stream.mirror = mirror_create(map_empty());
    client_listen(client, hear, &stream);
    struct space_status space;
    session_call(client, METHOD_WATCH, &(struct watch_request){session_space(invocation), .frames = true},
                 &space);
    interrupted();
    remark("listening to space %s; Ctrl-C stops", space.name);
    for (double end = system_now() + seconds;
         stream.left && system_now() < end && !interrupted() && !ferror(stdout);)
        session_poll(client, clamp(end - system_now(), 0, 0.1));
    client_close(client);
    mirror_destroy(stream.mirror);
    return EXIT_CODE_DONE;
}

static const struct option_spec events_options[] = {
    {"kind", "KINDS", "entered, left, moved, stopped, collided, landed or state_changed; commas join them"},
    {"body", "BODY", "only those that involve this body"},
    {"count", "N", "stop after this many"},
    {"seconds", "N", "stop after this long"},
    {0},
};

const struct command_spec events_command = {"events",
                                            "",
                                            "Prints collisions, zone crossings and other events, live.",
                                            .run = run_events,
                                            .options = events_options,
                                            .more = BODY_HELP};
