#include "client-component/follow/link_health.h"

#define SAMPLE_SECONDS 0.1
#define QUIET_SAMPLE_SECONDS 1.0
enum { BUSY_RPCS = 24 };

// The messages on their way are held to this many seconds of the ceiling. A stall then ends with few
// acknowledgements, and with little ahead of the player's chat.
#define BACKLOG_SECONDS 0.4
// Or of the rate that the server allows the link, which starts low. This is a move with its headers.
#define MOVE_KBITS 0.45

// A link loses when it resends more than this share of its messages, over about that many seconds.
#define LOSSY_SHARE 0.007
#define LOSS_MEMORY_SECONDS 2.0

#define QUEUE_SECONDS 0.15 // Of the ceiling. More than that waiting, and no less than before, is a queue.
#define QUEUE_CUT 0.7
#define CALM_SECONDS 3.0 // Before the ceiling rises again,
#define RISE 0.25        // by this share of itself each second.
#define LEAST_CEILING 100.0

struct link_health link_health_make(double full_ceiling, double now) {
    return (struct link_health){
        .ceiling = full_ceiling, .sampled = -INFINITY, .troubled = now - CALM_SECONDS};
}

static double backlog(struct server_link link) {
    return (double)link.queued + link.unacknowledged;
}

bool link_health_wants_sample(const struct link_health *health, double now) {
    bool busy = health->sent + backlog(health->last) >= BUSY_RPCS || health->state != LINK_SOUND ||
                isinf(health->sampled);
    return now - health->sampled >= (busy ? SAMPLE_SECONDS : QUIET_SAMPLE_SECONDS) &&
           (busy || health->sent > 0);
}

void link_health_take(struct link_health *health, struct server_link sample, double full_ceiling,
                      double now) {
    double seconds = now - health->sampled, ceiling = health->ceiling;
    bool recent = seconds < 2 * QUIET_SAMPLE_SECONDS;
    bool resends = recent && sample.resent != health->last.resent;
    bool drains = backlog(sample) < backlog(health->last) + health->sent;
    bool queues =
        recent && health->last.queued > ceiling * QUEUE_SECONDS && sample.queued >= health->last.queued;

    double fading = max_of(0, 1 - seconds / LOSS_MEMORY_SECONDS);
    health->recent_sent = health->recent_sent * fading + health->sent;
    health->recent_resent =
        health->recent_resent * fading + (resends ? sample.resent - health->last.resent : 0);
    bool loses = resends && health->recent_resent > LOSSY_SHARE * health->recent_sent;

    if (loses || queues) {
        health->state = loses ? LINK_LOSING : LINK_QUEUEING;
        health->troubled = now;
        ceiling = max_of(loses ? min_of(ceiling, LOSSY_LINK_RPCS) : ceiling * QUEUE_CUT, LEAST_CEILING);
    } else if (now - health->troubled > CALM_SECONDS) {
        ceiling *= 1 + RISE * min_of(seconds, QUIET_SAMPLE_SECONDS);
    }
    health->ceiling = min_of(ceiling, full_ceiling);
    if (recent && !drains && backlog(health->last) > 0 && (resends || health->state == LINK_SILENT))
        health->state = LINK_SILENT;
    else if (health->state == LINK_SILENT)
        health->state = LINK_LOSING;
    else if (health->ceiling == full_ceiling && now - health->troubled > CALM_SECONDS)
        health->state = LINK_SOUND;
    health->last = sample;
    health->sampled = now;
    health->sent = 0;
}

double link_health_room(const struct link_health *health) {
    if (health->state == LINK_SILENT || isinf(health->sampled))
        return 0;
    double rate =
        health->last.kbits > 0 ? min_of(health->ceiling, health->last.kbits / MOVE_KBITS) : health->ceiling;
    return max_of(rate, LEAST_CEILING) * BACKLOG_SECONDS - backlog(health->last) - health->sent;
}
