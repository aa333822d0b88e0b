#include "client-component/follow/showing.h"

#include "client-component/follow/objects.h"
#include "client-component/follow/reports.h"
#include "client-component/follow/viewers.h"

enum { IDS_TRIED_PER_TICK = 16 };

static void show_afresh(struct follower *follower, const struct body *body) {
    object_drop(follower);
    object_request(follower, body);
    report(follower, REPORT_PLACED | REPORT_REFUSED);
}

void showing_set_mode(struct follower *follower, const struct body *body, enum show_mode mode) {
    bool global = follower->object_kind == OBJECT_GLOBAL || follower->object_kind == OBJECT_PENDING;
    follower->mode = mode;
    follower->keeps_id |= mode == SHOW_GLOBAL;
    bool wants_nearby = mode == SHOW_NEARBY && followers.streams;
    bool fits = mode == SHOW_NONE ? !global && !follower->nearby && !(follower->wants & WANT_OBJECT)
                : wants_nearby    ? follower->nearby
                                  : global;
    if (follower->has_model && follower->object_kind != OBJECT_DYNAMIC && !fits)
        show_afresh(follower, body);
}

void showing_daemon_changed(bool streams) {
    bool changed = streams != followers.streams;
    followers.streams = streams;
    struct follower *follower;
    for (uint32_t slot = 0; (follower = follower_next(&slot));) {
        const struct body *body = followers.setup.body_by_handle(follower->handle);
        bool fell_back = follower->mode == SHOW_NEARBY && follower->object_kind != OBJECT_DYNAMIC;
        if (body && changed && (follower->nearby || fell_back))
            show_afresh(follower, body);
        else if (follower->nearby)
            report(follower, 0);
    }
    viewers_restate_all();
}

void showing_free_ids(void) {
    if (followers.overflow_count == 0 || players.all.count == 0)
        return;
    for (int i = 0; i < IDS_TRIED_PER_TICK && followers.global_count > followers.global_limit; i++) {
        // From the top, which are the newest.
        followers.next_id_to_free =
            (followers.next_id_to_free > 0 ? followers.next_id_to_free : followers.object_id_limit) - 1;
        struct follower *follower =
            follower_in(&followers.by_object, OBJECT_GLOBAL, followers.next_id_to_free);
        const struct body *body = follower ? followers.setup.body_by_handle(follower->handle) : NULL;
        if (body && !follower->keeps_id && rpc_budget_allows(&followers.budget, BUDGET_URGENT, 1)) {
            object_drop(follower);
            object_request(follower, body);
        }
    }
}
