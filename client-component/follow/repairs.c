#include "client-component/follow/repairs.h"

#include "client-component/follow/player_objects.h"

// A repair waits until the touching has stopped for this long, which covers a round trip, or has gone on for
// the second of these.
#define SETTLING_SECONDS 0.4
#define LONGEST_WAIT_SECONDS 2.0

void repairs_note_touch(uint64_t handle) {
    struct follower *follower = follower_find(handle);
    const struct body *body = follower ? followers.setup.body_by_handle(handle) : NULL;
    if (!body || !body_is_loose(body) || shows_attached(follower))
        return;
    double now = followers.setup.now();
    if (!follower->touched && array_try_push(&followers.touched, handle)) {
        follower->touched = true;
        follower->first_touch = now;
    }
    follower->last_touch = now;
}

static void note_shot(struct server_shot shot) {
    const struct player_object *object = player_object_with_id(shot.owner, shot.object);
    const struct follower *follower =
        shot.owner == SERVER_NO_PLAYER ? follower_in(&followers.by_object, OBJECT_GLOBAL, shot.object) : NULL;
    if (object || follower)
        repairs_note_touch(object ? object->handle : follower->handle);
}

void repairs_tick(void) {
    for (struct server_shot shot; server_take_shot(&shot);)
        note_shot(shot);
    double now = followers.tick_time;
    for (size_t i = followers.touched.count; i-- > 0;) {
        struct follower *follower = follower_find(followers.touched.items[i]);
        if (follower && now < min_of(follower->last_touch + SETTLING_SECONDS,
                                     follower->first_touch + LONGEST_WAIT_SECONDS))
            continue;
        array_swap_remove(&followers.touched, i);
        if (!follower)
            continue;
        follower->touched = false;
        // Every game replays other players' steps and shots, so each player's object may be off.
        player_objects_repair(follower);
        if (follower->object_kind == OBJECT_GLOBAL || follower->object_kind == OBJECT_DYNAMIC)
            follower_want(follower, WANT_PLACE | WANT_REPAIR, 0);
    }
}
