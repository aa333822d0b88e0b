#include "common/box_tree.h"
#include "common/random.h"
#include "common/ray_clip.h"
#include "tests/support/check.h"
#include "tests/support/dice.h"

#include <string.h>

enum { BOXES = 400 };

static bool mark(void *found, uint32_t value) {
    ((int *)found)[value]++;
    return true;
}

TEST(a_tree_finds_what_a_plain_search_finds) {
    struct box_tree tree = {0};
    struct random random = {3};
    aabb boxes[BOXES];
    box_leaf leaves[BOXES] = {0};
    for (int round = 0; round < 3000; round++) {
        uint32_t i = random_below(&random, BOXES);
        boxes[i] = aabb_around(random_vector(&random, -20, 20), random_vector(&random, 0, 3));
        if (!leaves[i]) {
            leaves[i] = box_tree_add(&tree, boxes[i], i);
        } else {
            box_tree_remove(&tree, leaves[i]);
            leaves[i] = 0;
        }
        aabb probe = aabb_around(random_vector(&random, -20, 20), random_vector(&random, 0, 2));
        vec3 by = v3(0, 0, random_between(&random, -20, 20));
        int still[BOXES] = {0}, many[BOXES] = {0}, swept[BOXES] = {0};
        box_tree_visit(&tree, probe, mark, still);
        box_tree_visit_many(&tree, aabb_grow(probe, round % 30), mark, many);
        box_tree_visit_swept(&tree, probe, by, &(double){1}, mark, swept);
        for (int k = 0; k < BOXES; k++) {
            CHECK_INT(still[k], leaves[k] && aabb_overlaps(boxes[k], probe));
            CHECK_INT(many[k], leaves[k] && aabb_overlaps(boxes[k], aabb_grow(probe, round % 30)));
            CHECK_INT(swept[k], leaves[k] && aabb_overlaps(boxes[k], aabb_sweep(probe, by)));
        }
    }
    box_tree_free(&tree);
}

TEST(a_ray_in_floats_finds_every_box_that_it_grazes_and_none_that_is_far) {
    struct random random = {4};
    for (int far = 0; far <= 90000; far += 3000) {
        struct box_tree tree = {0};
        aabb boxes[BOXES];
        for (uint32_t i = 0; i < BOXES; i++) {
            vec3 centre = v3_add(v3_splat(far), random_vector(&random, -20, 20));
            box_tree_add(&tree, boxes[i] = aabb_around(centre, random_vector(&random, 0, 3)), i);
        }
        for (int round = 0; round < 40; round++) {
            // Each ends at a corner, and every other one runs along an edge.
            vec3 by =
                round % 2 ? random_vector(&random, -30, 30) : v3(0, 0, random_between(&random, -30, 30));
            vec3 from = v3_add_scaled(boxes[round].max, by, -0.75);
            int found[BOXES] = {0};
            box_tree_visit_ray(&tree, from, by, &(double){0.75}, mark, found);
            CHECK_INT(found[round], 1);
            for (int k = 0; k < BOXES; k++) {
                CHECK(found[k] || !clip_to_box(&(struct span){0, 0.75}, from, by, boxes[k], 0));
                CHECK(!found[k] ||
                      clip_to_box(&(struct span){0, 0.75}, from, by, aabb_grow(boxes[k], 0.25), 0));
            }
        }
        box_tree_free(&tree);
    }
}

static bool count(void *total, uint32_t value) {
    (void)value;
    ++*(int *)total;
    return true;
}

// An unbalanced tree would overflow the fixed stack of a visit.
TEST(boxes_in_a_row_or_in_one_spot_keep_the_tree_low) {
    for (int pitch = 0; pitch < 2; pitch++) {
        struct box_tree tree = {0};
        box_leaf first = 0;
        for (uint32_t i = 0; i < 20000; i++) {
            box_leaf leaf = box_tree_add(&tree, aabb_around(v3(i * pitch, 0, 0), v3_splat(0.4)), i);
            first = first ? first : leaf;
        }
        box_tree_move(&tree, first, aabb_around(v3(0, 50, 0), v3_splat(0.4)), 0.1);
        int total = 0;
        box_tree_visit(&tree, aabb_around(v3_splat(0), v3(1e6, 1, 1)), count, &total);
        CHECK_INT(total, 19999);
        box_tree_visit_many(&tree, aabb_around(v3_splat(0), v3(1e6, 1, 1)), count, &total);
        CHECK_INT(total, 2 * 19999);
        box_tree_free(&tree);
    }
}
