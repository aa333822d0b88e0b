#include "tests/component/accessors.h"

// A letter for each argument: the Ball, the Zone or the Character; a Float, an Integer or a Reference.
static const struct signature {
    const char *name, *arguments;
} getters[] =
    {
        {"A3D_GetPosition", "BRRR"}, {"A3D_GetRotation", "BRRR"},    {"A3D_GetVelocity", "BRRR"},
        {"A3D_GetSpin", "BRRR"},     {"A3D_GetSpeed", "B"},          {"A3D_GetMoveAngle", "B"},
        {"A3D_GetMass", "B"},        {"A3D_GetCollisions", "B"},     {"A3D_GetWorld", "B"},
        {"A3D_GetInterior", "B"},    {"A3D_IsMoving", "B"},          {"A3D_IsValidObject", "B"},
        {"A3D_GetExtra", "BI"},      {"A3D_HasExtra", "BI"},         {"A3D_GetObjectID", "B"},
        {"A3D_GetStats", "RRR"},     {"A3D_GetCharacterState", "C"}, {"A3D_IsConnected", ""},
},
  setters[] = {
      {"A3D_SetPosition", "BFFF"},      {"A3D_SetRotation", "BFFF"},
      {"A3D_SetVelocity", "BFFF"},      {"A3D_SetSpin", "BFFF"},
      {"A3D_ApplyImpulse", "BFFF"},     {"A3D_ApplyImpulseAt", "BFFFFFF"},
      {"A3D_SetAcceleration", "BFFF"},  {"A3D_SetMass", "BF"},
      {"A3D_SetGravity", "BF"},         {"A3D_SetFriction", "BF"},
      {"A3D_SetRollingFriction", "BF"}, {"A3D_SetBounce", "BF"},
      {"A3D_SetDamping", "BFF"},        {"A3D_SetBuoyancy", "BFF"},
      {"A3D_SetPlanar", "BI"},          {"A3D_SetCollisions", "BI"},
      {"A3D_SetCollisionSpeed", "BF"},  {"A3D_SetSyncError", "BF"},
      {"A3D_SetWorld", "BI"},           {"A3D_SetInterior", "BI"},
      {"A3D_SetExtra", "BII"},          {"A3D_RemoveExtra", "BI"},
      {"A3D_MoveObject", "ZFFFFFFF"},   {"A3D_StopObject", "Z"},
      {"A3D_SetZoneMedium", "ZI"},      {"A3D_SetCharacterInput", "CFFII"},
      {"A3D_KnockBack", "CFF"},         {"A3D_SetCharacterRules", "CI"},
      {"A3D_SetPosition", "CFFF"},
};

void accessors_prepare(struct accessors *accessors, struct shard shard) {
    int32_t values['Z' + 1] = {['F'] = host_cell(1), ['I'] = 1};
    values['B'] = CALL(shard.script, "A3D_CreateSphere", BALL_MODEL, 0.5, v3(0, 0, 5), 1.0, ANY, ANY);
    values['Z'] = CALL(shard.script, "A3D_CreateZoneSphere", 1.0, v3(9, 9, 9), ANY, ANY);
    values['C'] = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(5, 0, 1), 0.6, 1.8, ANY, ANY);
    host_script_data(shard.script, 1, &values['R']);
    host_tick(shard.host);

    accessors->getters = COUNT_OF(getters);
    accessors->count = COUNT_OF(getters) + COUNT_OF(setters);
    for (size_t i = 0; i < accessors->count; i++) {
        const struct signature *signature =
            i < COUNT_OF(getters) ? &getters[i] : &setters[i - COUNT_OF(getters)];
        struct accessor *accessor = &accessors->all[i];
        *accessor = (struct accessor){host_find_native(shard.host, signature->name)};
        for (const char *letter = signature->arguments; *letter; letter++) {
            accessor->params[0] += 4;
            accessor->params[accessor->params[0] / 4] = values[(int)*letter];
        }
    }
    accessors->amx = host_enter(shard.script);
}

void accessors_call(const struct accessors *accessors, size_t from, size_t to) {
    for (size_t i = from; i < to; i++)
        accessors->all[i].run(accessors->amx, accessors->all[i].params);
}
