#include "client-component/local/rewind.h"

#include "client-component/link/link.h"
#include "client-component/local/rays.h"
#include "client-component/mirror/entities.h"
#include "client-component/settings/settings.h"
#include "common/system.h"

// The daemon keeps this much more than scripts may ask for, since their question takes time to reach it.
#define SPARE_SECONDS 0.1

static struct {
    bool asked;
    double whole_since; // The daemon has missed no pose of this server's since then.
} history;

static bool is_wanted(void) {
    return (history.asked || settings()->has_history) && settings()->history > 0;
}

void rewind_connected(void) {
    entities_date_poses(is_wanted());
    if (is_wanted())
        link_post(METHOD_KEEP_HISTORY, &(struct history_request){settings()->history + SPARE_SECONDS});
}

void rewind_frame(const struct frame *frame) {
    entities_date_poses(is_wanted() || frame->keeps_history);
}

void rewind_tick(double now) {
    if (!link_is_up())
        history.whole_since = now;
}

void rewind_stop(void) {
    memset(&history, 0, sizeof history);
    entities_date_poses(false);
}

bool ask_past_ray(const struct ray_query *ray, double ago, struct past_hit *answer) {
    if (!history.asked) {
        history.asked = true;
        rewind_connected();
    }
    double now = system_now();
    ago = min_of(ago, clamp(now - history.whole_since, 0, settings()->history));
    // A script's writes count from when they reach the daemon, so only the daemon's own present has them all.
    if (link_call(METHOD_PAST_RAY, &(struct past_ray_query){*ray, ago, ago > 0 ? now : 0}, answer))
        return true;
    answer->ago = 0;
    return cast_in_outage(ray->from, ray->to, &ray->filter, false, &answer->hit);
}
