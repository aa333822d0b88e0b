#include "client-component/natives/walk_mesh.h"

#include "client-component/natives/native.h"
#include "common/random.h"
#include "common/system.h"

#define ASKING_GAP_SECONDS 0.001
#define WAITING_SHARE 0.6

struct walk_time walk_time_begin(void) {
    double now = system_now(), deadline = link_deadline();
    return (struct walk_time){now + WAITING_SHARE * (deadline - now), deadline};
}

// The daemon never holds a question back, so that this server's other messages are not held behind it.
bool walk_ask(struct walk_time time, enum method method, struct walk_query query,
              struct walk_answer *answer) {
    *answer = (struct walk_answer){WALK_NONE};
    if (!v3_finite(query.from) || !v3_finite(query.to) || !isfinite(query.radius))
        return answer_nothing();
    while (system_now() < time.waits_until && link_call_by(time.deadline, method, &query, answer)) {
        if (answer->outcome != WALK_PENDING)
            return answer->outcome == WALK_FOUND && answer->points.count > 0;
        query.ticket = answer->ticket;
        system_sleep(ASKING_GAP_SECONDS);
    }
    link_set_query_failed(true);
    *answer = (struct walk_answer){WALK_PENDING};
    return false;
}

NATIVE(A3D_IsWalkMeshLoaded, 0, false) {
    struct walk_answer answer;
    return link_call(METHOD_WALK_READY, &(struct nothing){}, &answer) && answer.outcome == WALK_FOUND;
}

// `worldid` and `interiorid` are at `index`.
static struct walk_query arg_query(const struct server_call *call, int index, vec3 to, double radius) {
    return (struct walk_query){arg_vec3(call, 0), to, radius, arg_int_or(call, index, -1),
                               arg_int_or(call, index + 1, -1)};
}

NATIVE(A3D_GetNearestWalkPoint, 6, false) {
    struct walk_answer answer;
    return walk_ask(walk_time_begin(), METHOD_WALK_NEAREST,
                    arg_query(call, 7, v3_splat(0), arg_float_or(call, 6, 3)), &answer) &&
           put_vec3(call, 3, answer.points.items->position);
}

NATIVE(A3D_GetRandomWalkPoint, 7, false) {
    static struct random random;
    if (!random.state)
        random.state = mirror_identity() ^ (uint64_t)(system_now() * 1e6);
    struct walk_query query = arg_query(call, 7, v3_splat(0), arg_float(call, 3));
    query.seed = random_next(&random);
    struct walk_answer answer;
    return walk_ask(walk_time_begin(), METHOD_WALK_RANDOM, query, &answer) &&
           put_vec3(call, 4, answer.points.items->position);
}

// What cannot be shown to be clear is blocked where it starts.
NATIVE(A3D_WalkRayCast, 6, false) {
    struct walk_query query = arg_query(call, 9, arg_vec3(call, 3), 0);
    struct walk_answer answer;
    if (walk_ask(walk_time_begin(), METHOD_WALK_RAY, query, &answer))
        put_vec3(call, 6, answer.points.items->position);
    else if (answer.outcome != WALK_NONE)
        put_vec3(call, 6, query.from);
    return answer.outcome != WALK_NONE || !v3_finite(query.from) || !v3_finite(query.to);
}
