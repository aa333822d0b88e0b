#include "client-component/follow/reports.h"

// The counts change with every move, and are only for people to look at.
#define BUDGET_REPORT_SECONDS 0.1

static void report(struct follower *follower) {
    if (!follower->report_listed)
        followers.to_report.items[followers.to_report.count++] = follower_slot(follower);
    follower->report_listed = true;
}

void report_if_watched(struct follower *follower) {
    if (followers.watched)
        report(follower);
}

void report_held(struct follower *follower) {
    follower->report_held = true;
    report(follower);
}

void report_placed(struct follower *follower) {
    follower->report_placed = true;
    report(follower);
}

void report_refused(struct follower *follower) {
    follower->report_refused = true;
    report(follower);
}

void reports_set_watched(bool watched) {
    if (watched && !followers.watched) {
        ARRAY_EACH (follower, &followers.all) {
            if (follower->handle)
                report(follower);
        }
    }
    followers.watched = watched;
}

static struct move_budget current_budget(void) {
    struct move_budget budget = budget_describe(&followers.budget);
    budget.waiting = (uint32_t)followers.queue.heap.count;
    return budget;
}

bool follow_has_news(void) {
    if (followers.to_report.count > 0)
        return true;
    if (followers.tick_time - followers.reported_time < BUDGET_REPORT_SECONDS)
        return false;
    struct move_budget budget = current_budget();
    return memcmp(&budget, &followers.reported_budget, sizeof budget) != 0;
}

static struct move_report describe(const struct follower *follower, double now) {
    if (follower->object_kind == OBJECT_NONE)
        return (struct move_report){.handle = follower->handle,
                                    .rotation = quat_identity(),
                                    .target_rotation = quat_identity(),
                                    .unseen = true,
                                    .refused = follower->report_refused};
    transform pose = journey_pose(&follower->journey, now);
    return (struct move_report){.handle = follower->handle,
                                .held = follower->report_held,
                                .position = pose.position,
                                .rotation = pose.rotation,
                                .target_position = follower->journey.to.position,
                                .target_rotation = follower->journey.to.rotation,
                                .duration = max_of(0, follower->journey.end - now),
                                .placed = follower->report_placed};
}

void follow_fill_batch(struct batch *batch) {
    double now = followers.setup.now();
    followers.reports.count = 0;
    while (followers.to_report.count > 0 && followers.reports.count < FRAME_ROWS_LIMIT) {
        struct follower *follower =
            &followers.all.items[followers.to_report.items[followers.to_report.count - 1]];
        if (follower->handle && !array_try_push(&followers.reports, describe(follower, now)))
            break;
        follower->report_listed = follower->report_held = follower->report_placed = follower->report_refused =
            false;
        followers.to_report.count--;
    }
    batch->reports.items = followers.reports.items;
    batch->reports.count = followers.reports.count;
    batch->budget = followers.reported_budget = current_budget();
    followers.reported_time = now;
}
