// Characters, and the media that they move through.
#include "client-component/natives/bodies.h"
#include "client-component/natives/natives.h"

static cell create_character(const struct server_call *call) {
    double width = arg_float(call, 4), height = arg_float(call, 5);
    struct body body = new_body(BODY_CHARACTER, box_spec(v3(width, width, height)), arg_vec3(call, 1));
    body.model = arg_int(call, 0);
    return create_for_script(call, &body, 6);
}

// Scripts hold an input by repeating it, and that must not wake a character that stands still.
static cell set_character_input(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    if (!body || body->body.kind != BODY_CHARACTER)
        return false;
    vec3 input = v3(arg_float(call, 1), arg_float(call, 2), 0);
    bool jump = arg_int(call, 3), sneak = arg_int(call, 4);
    return (v3_equal(input, body->body.input) || mirror_set_vector(body, PROPERTY_INPUT, input)) &&
           (jump == body->body.jump || mirror_set(body, PROPERTY_JUMP, jump)) &&
           (sneak == body->body.sneak || mirror_set(body, PROPERTY_SNEAK, sneak));
}

static cell knock_back(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    if (!body)
        return false;
    struct knockback blow = {body->body.handle, v3(arg_float(call, 1), arg_float(call, 2), 0)};
    return mirror_write(body, (struct command){COMMAND_KNOCK_BACK, .knock_back = blow});
}

static cell get_character_state(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && body->body.kind == BODY_CHARACTER ? (cell)body->body.state : 0;
}

static cell set_character_rules(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_set(body, PROPERTY_RULES, arg_int(call, 1));
}

static cell set_zone_medium(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_set(body, PROPERTY_MEDIUM, arg_int(call, 1));
}

void add_character_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_CreateCharacter", create_character, 8, NO_BODY_ID},
        {"A3D_SetCharacterInput", set_character_input, 5, false},
        {"A3D_KnockBack", knock_back, 3, false},
        {"A3D_GetCharacterState", get_character_state, 1, 0},
        {"A3D_SetCharacterRules", set_character_rules, 2, false},
        {"A3D_SetZoneMedium", set_zone_medium, 2, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
