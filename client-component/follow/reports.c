#include "client-component/follow/reports.h"

#include "client-component/follow/viewers.h"

// The counts change with every move, and are only for people to look at.
#define BUDGET_REPORT_SECONDS 0.1

void report(struct follower *follower, unsigned why) {
    follower->report_why |= why;
    if (follower->report_place)
        return;
    followers.to_report.items[followers.to_report.count++] = follower;
    follower->report_place = (uint32_t)followers.to_report.count;
}

void report_if_watched(struct follower *follower) {
    if (followers.watched)
        report(follower, 0);
}

void reports_set_watched(bool watched) {
    struct follower *follower;
    for (uint32_t slot = 0; watched && !followers.watched && (follower = follower_next(&slot));)
        if (follower->object_kind != OBJECT_NONE || follower->has_model)
            report(follower, 0);
    followers.watched = watched;
}

static struct move_budget current_budget(void) {
    struct move_budget budget = rpc_budget_describe(&followers.budget);
    budget.waiting = (uint32_t)followers.queue.heap.count;
    return budget;
}

bool reports_are_due(void) {
    if (followers.to_report.count > 0 || viewers_are_due())
        return true;
    if (followers.tick_time - followers.reported_time < BUDGET_REPORT_SECONDS)
        return false;
    struct move_budget budget = current_budget();
    return memcmp(&budget, &followers.reported_budget, sizeof budget) != 0;
}

static struct move_report describe(const struct follower *follower, double now) {
    if (follower->object_kind == OBJECT_NONE || shows_attached(follower))
        return (struct move_report){.handle = follower->handle,
                                    .rotation = quat_identity(),
                                    .target_rotation = quat_identity(),
                                    .unseen = true,
                                    .refused = follower->nearby || (follower->report_why & REPORT_REFUSED),
                                    .nearby = follower->nearby,
                                    .placed = follower->nearby && (follower->report_why & REPORT_LEFT)};
    transform pose = move_pose(&follower->current, now);
    return (struct move_report){.handle = follower->handle,
                                .held = follower->report_why & REPORT_HELD,
                                .position = pose.position,
                                .rotation = pose.rotation,
                                .target_position = follower->current.to.position,
                                .target_rotation = follower->current.to.rotation,
                                .duration = max_of(0, follower->current.end - now),
                                .placed = follower->report_why & REPORT_PLACED};
}

void reports_fill_batch(struct batch *batch) {
    double now = followers.setup.now();
    followers.reports.count = 0;
    while (followers.to_report.count > 0 && followers.reports.count < FRAME_ROWS_LIMIT) {
        struct follower *follower = followers.to_report.items[followers.to_report.count - 1];
        if (!array_try_push(&followers.reports, describe(follower, now)))
            break;
        follower->report_place = follower->report_why = 0;
        followers.to_report.count--;
    }
    batch->reports.items = followers.reports.items;
    batch->reports.count = followers.reports.count;
    if (followers.to_report.count == 0)
        viewers_fill_batch(batch);
    batch->budget = followers.reported_budget = current_budget();
    followers.reported_time = now;
}
