// The component's queue and the planner's choice, each against a plain search.
#include "client-component/follow/queue.h"
#include "common/random.h"
#include "daemon/engine/plan/replan_queue.h"
#include "tests/support/check.h"

enum { ITEMS = 40 };

TEST(the_queue_knows_its_highest_and_its_oldest) {
    struct random random = {1};
    struct queue queue = {0};
    CHECK(queue_reserve(&queue, ITEMS));
    double priorities[ITEMS] = {0};
    int since[ITEMS] = {0};
    for (int time = 1; time < 20000; time++) {
        uint32_t item = random_below(&random, ITEMS), highest = QUEUE_NONE, oldest = QUEUE_NONE;
        if (random_below(&random, 100) < (time / 1000 % 2 ? 5 : 70)) {
            queue_put(&queue, item, priorities[item] = random_between(&random, 0, 1), time);
            since[item] = since[item] ? since[item] : time;
        } else {
            queue_remove(&queue, item);
            since[item] = 0;
        }
        for (uint32_t i = 0; i < ITEMS; i++) {
            if (since[i] && (highest == QUEUE_NONE || priorities[i] > priorities[highest]))
                highest = i;
            if (since[i] && (oldest == QUEUE_NONE || since[i] < since[oldest]))
                oldest = i;
        }
        CHECK_INT(queue_highest(&queue), highest);
        CHECK_INT(queue_oldest(&queue), oldest);
    }
    queue_free(&queue);
}

TEST(the_highest_priorities_are_chosen) {
    struct random random = {2};
    for (int round = 0; round < 2000; round++) {
        struct replan_request items[ITEMS];
        size_t total = 1 + random_below(&random, ITEMS), count = 1 + random_below(&random, (uint32_t)total);
        for (uint32_t i = 0; i < total; i++)
            items[i] = (struct replan_request){i, 0, random_below(&random, 12)};
        unsigned debt = 0;
        replan_queue_select(&(replan_queue){items, total, total}, count, 0.5, &debt);
        uint64_t present = 0;
        for (size_t i = 0; i < total; i++) {
            present |= (uint64_t)1 << items[i].track;
            for (size_t chosen = total - count; chosen < total && i < total - count; chosen++)
                CHECK(items[i].priority <= items[chosen].priority);
        }
        CHECK_INT(present, ((uint64_t)1 << total) - 1);
    }
}

TEST(one_turn_in_four_goes_to_the_overdue) {
    struct replan_request items[] = {{0, 9, 5}, {1, 2, 0}, {2, 9, 7}, {3, 1, 0}, {4, 9, 6}};
    unsigned debt = 0;
    for (int turn = 1; turn <= 8; turn++) {
        replan_queue_select(&(replan_queue){items, 5, 5}, 1, 9.5, &debt);
        CHECK_INT(items[4].track, turn % 4 ? 2 : 3);
    }
}
