#include "client-component/follow/carried.h"

#include "client-component/follow/players.h"
#include "client-component/follow/reports.h"

enum { DETACH_RPCS = 3 };

static void put_down(uint32_t script, int id, transform pose) {
    streamer_move(script, id, pose.position, 0, exact_angles(pose.rotation));
    streamer_attach(id, NULL);
}

// Few players have it, and it is seldom picked up, so this waits for no budget.
static void place_dynamic(struct follower *follower, const struct body *body) {
    int id = follower->object_id;
    bool attaches = follower->attachment_number;
    struct server_attachment attachment = follower->attachment;
    follower_want(follower, 0, WANT_PLACE | WANT_REPAIR);
    if (follower->attachment_sent == follower->attachment_number)
        return;
    struct streamer_reach reach = streamer_reach(id);
    struct vicinity near = {body->position, reach.distance, reach.world};
    follower->attachment_sent = follower->attachment_number;
    follower->current = move_still(body_place(body));
    if (attaches) {
        streamer_attach(id, &attachment);
    } else {
        report(follower, REPORT_PLACED);
        put_down(follower->bridge_script, id, body_place(body));
    }
    followers_spend(BUDGET_FORCED, 0);
    players_spend_near(near, DETACH_RPCS);
}

void carried_abandon(struct follower *follower) {
    const struct body *body = follower->attachment_sent && follower->object_kind == OBJECT_DYNAMIC
                                  ? followers.setup.body_by_handle(follower->handle)
                                  : NULL;
    if (body)
        (void)array_try_push(
            &followers.abandoned,
            (struct abandoned_object){follower->object_id, follower->bridge_script, body_place(body)});
    follower->attachment_sent = 0;
}

void carried_free_abandoned(void) {
    for (size_t left = followers.abandoned.count; left > 0 && followers.abandoned.count > 0; left--) {
        struct abandoned_object object = followers.abandoned.items[--followers.abandoned.count];
        // Another body may have taken it over, and put it in its own place.
        const struct follower *heir = follower_in(&followers.by_object, OBJECT_DYNAMIC, object.id);
        if (!heir)
            put_down(object.script, object.id, object.pose);
        else if (!heir->attachment_sent)
            streamer_attach(object.id, NULL);
    }
}

bool carried_try_place(struct follower *follower, const struct body *body, enum budget_use use) {
    if (follower->object_kind == OBJECT_DYNAMIC) {
        place_dynamic(follower, body);
        return true;
    }
    int id = follower->object_id;
    uint64_t handle = follower->handle;
    bool attaches = follower->attachment_number,
         changes = follower->attachment_number != follower->attachment_sent;
    bool travels = server_object_is_moving(id) || followers.setup.now() < follower->current.end;
    uint32_t rpcs = !changes ? 0 : attaches ? 1u + travels : DETACH_RPCS;
    if (changes && !rpc_budget_allows(&followers.budget, use, rpcs))
        return false;
    follower_want(follower, 0, WANT_PLACE | WANT_REPAIR);
    if (!changes)
        return true;

    struct server_attachment attachment = follower->attachment;
    transform pose = body_place(body);
    follower->attachment_sent = follower->attachment_number;
    follower->current = move_still(pose);
    if (attaches && travels) {
        server_object_stop(id);
    } else if (!attaches) {
        report(follower, REPORT_PLACED);
        server_object_set_position(id, pose.position);
        if (still_shows(id, handle))
            server_object_set_angles(id, exact_angles(pose.rotation));
    }
    if (still_shows(id, handle))
        server_object_attach(id, attaches ? &attachment : NULL);
    followers_spend(use, rpcs);
    return true;
}
