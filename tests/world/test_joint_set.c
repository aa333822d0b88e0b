#include "common/random.h"
#include "tests/support/check.h"
#include "world/command.h"
#include "world/joint_set.h"

enum { SHARDS = 3, SERIALS = 16, JOINTS = SHARDS * SERIALS, BODIES = 6 };

static void check_lists(const struct joint_set *set, const struct joint *plain) {
    for (uint64_t body = 0; body < BODIES; body++) {
        int missing = 0;
        for (int i = 0; i < JOINTS; i++)
            missing += plain[i].handle && (plain[i].a == body || plain[i].b == body);
        for (const struct kept_joint *kept = NULL; (kept = joint_set_next_of_body(set, body, kept));
             missing--)
            CHECK(missing > 0 && (kept->joint.a == body || kept->joint.b == body));
        CHECK_INT(missing, 0);
    }
    for (uint32_t shard = 0; shard < SHARDS; shard++) {
        bool has_any = false;
        for (uint32_t serial = 0; serial < SERIALS; serial++)
            has_any |= plain[shard * SERIALS + serial].handle != 0;
        const struct kept_joint *kept = joint_set_any_of_shard(set, shard + 1);
        CHECK(kept ? handle_identity(kept->joint.handle) == shard + 1 && has_any : !has_any);
    }
}

TEST(the_lists_agree_with_a_plain_array_through_random_changes) {
    struct joint_set set = {0};
    struct joint plain[JOINTS] = {0};
    struct random random = {5};
    for (int turn = 0; turn < 20000; turn++) {
        check_context("turn %d", turn);
        uint32_t index = random_below(&random, JOINTS), a = random_below(&random, BODIES - 1) + 1;
        uint64_t handle = handle_make(index / SERIALS + 1, index % SERIALS + 1);
        struct kept_joint *kept = joint_set_find(&set, handle);
        CHECK(!kept == !plain[index].handle);
        // It fills and empties by turns.
        if (random_below(&random, 20) < (turn / 500 % 2 ? 19 : 5)) {
            plain[index].handle = 0;
            if (kept)
                joint_set_remove(&set, kept);
        } else {
            plain[index] =
                (struct joint){handle, .a = a, .b = (a + 1 + random_below(&random, BODIES - 1)) % BODIES};
            CHECK(joint_set_put(&set, &plain[index]));
        }
        check_lists(&set, plain);
    }
    joint_set_free(&set);
}
