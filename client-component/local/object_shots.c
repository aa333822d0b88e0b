#include "client-component/local/object_shots.h"

#include "client-component/follow/player_objects.h"
#include "client-component/mirror/bounds.h"
#include "client-component/mirror/events.h"

// The body that the object shows, if this is the moment to tell of the shot; else 0. The streamer itself
// refuses every shot at its objects unless the gamemode has OnPlayerShootDynamicObject, so those count at
// once.
static uint64_t handle_shot_by(const struct server_bullet *bullet) {
    const struct player_object *nearby =
        bullet->global ? NULL : player_object_with_id(bullet->player, bullet->object);
    const struct follower *follower = NULL;
    if (nearby)
        return bullet->allowed ? nearby->handle : 0;
    if (bullet->global && bullet->allowed)
        follower = follower_in(&followers.by_object, OBJECT_GLOBAL, bullet->object);
    if (!bullet->global && !bullet->allowed)
        follower = follower_in(&followers.by_object, OBJECT_DYNAMIC,
                               streamer_object_of(bullet->player, bullet->object));
    return follower ? follower->handle : 0;
}

void object_shots_take(const struct server_bullet *bullet) {
    const struct mirror_body *shot = mirror_by_handle(handle_shot_by(bullet));
    // A shot of no length has no direction.
    if (!shot || v3_distance(bullet->point, bullet->origin) == 0)
        return;
    // The body has moved on since the player saw it, and a client may report any point at all.
    aabb bounds = mirror_local_bounds(shot);
    transform place = body_place(&shot->body);
    vec3 local = v3_max(v3_min(transform_unpoint(place, bullet->point), bounds.max), bounds.min);
    events_object_shot(shot, bullet->player, bullet->weapon, transform_point(place, local),
                       v3_normalize(v3_sub(bullet->point, bullet->origin)));
}
