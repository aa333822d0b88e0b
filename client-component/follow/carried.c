#include "client-component/follow/carried.h"

#include "client-component/follow/reports.h"

enum { DETACH_RPCS = 3 };

bool carried_try_place(struct follower *follower, const struct body *body, enum budget_use use) {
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
