#include "tests/component/agreement.h"

#include "common/rotation.h"
#include "common/table.h"

// Rows carry floats, and states doubles.
#define TOLERANCE 0.001

int count_bodies(struct shard shard, int ids) {
    int count = 0;
    for (int id = 0; id < ids; id++)
        count += is_valid(shard, id);
    return count;
}

static vec3 get_vector(struct shard shard, const char *native, int id) {
    vec3 value = {0};
    CALL(shard.script, native, id, &value);
    return value;
}

static bool bodies_agree(struct shard a, int in_a, struct shard b, int in_b, struct error *difference) {
    static const char *const numbers[] = {"A3D_GetWorld", "A3D_GetInterior",   "A3D_GetMass",
                                          "A3D_IsMoving", "A3D_GetCollisions", "A3D_GetCharacterState"};
    static const char *const vectors[] = {"A3D_GetPosition", "A3D_GetVelocity", "A3D_GetSpin"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (CALL(a.script, numbers[i], in_a) != CALL(b.script, numbers[i], in_b))
            return fail(difference, "%s differs", numbers[i]);
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        if (v3_distance(get_vector(a, vectors[i], in_a), get_vector(b, vectors[i], in_b)) > TOLERANCE)
            return fail(difference, "%s differs", vectors[i]);
    if (v3_length(quat_turn_between(quat_from_euler(get_vector(a, "A3D_GetRotation", in_a)),
                                    quat_from_euler(get_vector(b, "A3D_GetRotation", in_b)))) > TOLERANCE)
        return fail(difference, "the rotation differs");
    for (int slot = 1; slot < 8; slot++)
        if (CALL(a.script, "A3D_GetExtra", in_a, slot) != CALL(b.script, "A3D_GetExtra", in_b, slot))
            return fail(difference, "extra %d differs", slot);
    return true;
}

bool mirrors_agree(struct shard a, struct shard b, int ids, struct error *difference) {
    int count = count_bodies(a, ids), other_count = count_bodies(b, ids);
    if (count != other_count)
        return fail(difference, "one has %d bodies and the other %d", count, other_count);
    struct table id_in_b = {0};
    for (int id = 0; id < ids; id++)
        if (is_valid(b, id))
            table_set(&id_in_b, (uint32_t)CALL(b.script, "A3D_GetExtra", id, 0), (uint32_t)id);
    bool same = true;
    for (int id = 0; id < ids && same; id++) {
        if (!is_valid(a, id))
            continue;
        int tag = CALL(a.script, "A3D_GetExtra", id, 0);
        uint32_t other = table_get(&id_in_b, (uint32_t)tag);
        table_remove(&id_in_b, (uint32_t)tag);
        same = other == TABLE_ABSENT ? fail(difference, "it is missing or doubled")
                                     : bodies_agree(a, id, b, (int)other, difference);
        if (!same)
            error_set(difference, "the body with tag %d: %.900s", tag, difference->text);
    }
    table_free(&id_in_b);
    return same;
}
