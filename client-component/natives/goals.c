// Sending characters somewhere. None of these waits for a path.
#include "client-component/mirror/goals.h"
#include "client-component/mirror/events.h"
#include "client-component/natives/native.h"

NATIVE(A3D_CharacterGoTo, 4, false) {
    struct mirror_body *character = body_to_write(call);
    return character && goals_go_to(character, arg_vec3(call, 1), arg_float_or(call, 4, 0.5));
}

NATIVE(A3D_CharacterFollow, 3, false) {
    struct mirror_body *character = body_to_write(call), *target = arg_body(call, 1);
    return character && target &&
           goals_follow(character, (struct body_name){target->body.handle}, arg_float(call, 2));
}

static cell follow_entity(const struct server_call *call, enum server_entity_kind kind) {
    struct mirror_body *character = body_to_write(call);
    return character &&
           goals_follow(character,
                        (struct body_name){.is_entity = true, server_entity_ref(kind, arg_int(call, 1))},
                        arg_float(call, 2));
}

NATIVE_ROW(A3D_CharacterFollowPlayer, 3, false, follow_entity(call, SERVER_PLAYER));
NATIVE_ROW(A3D_CharacterFollowVehicle, 3, false, follow_entity(call, SERVER_VEHICLE));
NATIVE_ROW(A3D_CharacterFollowActor, 3, false, follow_entity(call, SERVER_ACTOR));

NATIVE(A3D_CharacterStop, 1, false) {
    struct mirror_body *character = body_to_write(call);
    return character && goals_drop(character);
}

NATIVE(A3D_GetCharacterGoal, 5, 0) {
    const struct mirror_body *character = arg_body(call, 0);
    if (!character || character->body.kind != BODY_CHARACTER || character->body.goal.kind == GOAL_NONE)
        return 0;
    struct goal goal = character->body.goal;
    const struct mirror_body *target = goal.kind == GOAL_BODY ? mirror_by_handle(goal.target) : NULL;
    if (target || goal.kind == GOAL_PLACE)
        put_vec3(call, 1, target ? target->body.position : goal.position);
    put_float(call, 4, goal.range);
    return script_goal_status(goal.status);
}
