#include "daemon/space/observers.h"

#include "daemon/space/subscriber.h"

void space_want_reports(struct space *space, bool wanted) {
    space->report_users += wanted ? 1 : -1;
    space_wake_subscribers(space);
}

void observer_enter(struct space_peer *peer, struct space *space, bool frames, bool reports) {
    observer_leave(peer);
    peer->space = space;
    peer->gets_reports = reports;
    array_push(&space->observers, peer);
    if (frames)
        subscriber_attach(subscriber_create(space, NULL), &peer->connection);
    if (reports)
        space_want_reports(space, true);
}

void observer_leave(struct space_peer *peer) {
    if (!peer->space)
        return;
    if (peer->subscriber)
        subscriber_destroy(peer->subscriber);
    if (peer->gets_reports)
        space_want_reports(peer->space, false);
    array_drop(&peer->space->observers, peer);
    peer->space = NULL;
}

void observers_forward_reports(const struct shard *shard, const struct move_report *reports, size_t count) {
    ARRAY_EACH (each, &shard->space->observers) {
        struct space_peer *peer = *each;
        struct ghost_news notice = {shard->identity, {reports, count}, peer->missed_reports};
        if (peer->gets_reports)
            peer->missed_reports = connection_is_full(&peer->connection) ||
                                   !connection_notify(&peer->connection, METHOD_GHOSTS, &notice);
    }
}

void observer_report_gap(struct space_peer *peer) {
    if (peer->missed_reports)
        peer->missed_reports =
            !connection_notify(&peer->connection, METHOD_GHOSTS, &(struct ghost_news){.gap = true});
}
