// Judging a shot, and what a bullet does to a body.
#include "client-component/local/rewind.h"
#include "client-component/mirror/seats.h"
#include "client-component/natives/filters.h"
#include "client-component/natives/rays.h"
#include "client-component/settings/settings.h"
#include "common/system.h"

enum { SHOOT_THROUGH = 1 << 2 }; // Of a surface's flags.

// Of the latest A3D_TraceShot, in milliseconds.
static struct { cell asked, reached; } latest;

NATIVE(A3D_TraceShot, 13, false) {
    int id = arg_int(call, 0);
    struct ray_query ray = {arg_vec3(call, 1), arg_vec3(call, 4)};
    struct server_entity player;
    latest.asked = latest.reached = 0;
    if (!server_entity_get(SERVER_PLAYER, id, &player) || !v3_finite(ray.from) || !v3_finite(ray.to))
        return answer_nothing();
    ray.filter = filter_of_player(id, &player, COLLIDE_ALL);
    ray.filter.through = SHOOT_THROUGH;

    // News of the target took half of the ping to reach the shooter, and the shot the other half to come
    // back.
    cell ago = arg_int_or(call, 13, -1);
    latest.asked = ago < 0 ? server_player_ping(id) : ago;
    // A vehicle that they have left since then was around them.
    double now = system_now();
    uint64_t vehicle = ray.filter.skip_too;
    seats_note(id, vehicle, now);
    uint64_t former = seats_left_since(id, now - min_of(latest.asked / 1000.0, settings()->history));
    // By name, since one who has just got into a vehicle or died had another body a moment ago.
    ignore_entity(&ray.filter, HIT_PLAYER, id, former ? former : vehicle);
    struct past_hit answer;
    if (!ask_past_ray(&ray, latest.asked / 1000.0, &answer))
        return false;
    latest.reached = (cell)(clamp(answer.ago * 1000, 0, latest.asked) + 0.5);
    return answer.hit.found && PUT(call, 7, VECTOR_CELLS(answer.hit.point), PARTY_CELLS(answer.hit));
}

NATIVE(A3D_DidShotLackHistory, 0, true) {
    PUT(call, 0, latest.reached);
    return latest.reached < latest.asked;
}

// The momentum of a round of the real weapon, in kg·m/s, by the game's id. 0 for one that fires no bullet.
static double momentum_of(cell weapon) {
    static const double momenta[] = {[22] = 3, [23] = 3, [24] = 9, [25] = 13, [26] = 11, [27] = 13, [28] = 3,
                                     [29] = 3, [30] = 6, [31] = 4, [32] = 3,  [33] = 7,  [34] = 9,  [38] = 8};
    return weapon >= 0 && (size_t)weapon < COUNT_OF(momenta) ? momenta[weapon] : 0;
}

NATIVE(A3D_ApplyShot, 8, false) {
    struct mirror_body *body = body_to_write(call);
    double momentum = momentum_of(arg_int(call, 1));
    vec3 direction = arg_vec3(call, 5);
    if (!body || momentum == 0 || !v3_finite(direction) || v3_length2(direction) == 0)
        return false;
    struct impulse push = {body->body.handle,
                           v3_scale(direction, momentum * arg_float_or(call, 8, 1) / v3_length(direction)),
                           true, arg_vec3(call, 2)};
    return mirror_write(body, (struct command){COMMAND_PUSH, .push = push});
}
