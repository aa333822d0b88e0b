#include "common/array.h"
#include "common/random.h"
#include "common/table.h"
#include "tests/support/check.h"

#include <string.h>

TEST(a_table_agrees_with_a_plain_array) {
    enum { KEYS = 500 };
    uint32_t plain[KEYS];
    memset(plain, 0xff, sizeof plain);
    struct table table = {0};
    struct random random = {2};
    for (uint32_t i = 0; i < 50000; i++) {
        uint32_t key = random_below(&random, KEYS);
        CHECK_INT(table_get(&table, (uint64_t)key << 40), plain[key]);
        if (random_below(&random, 2)) {
            table_set(&table, (uint64_t)key << 40, i);
            plain[key] = i;
        } else {
            CHECK_INT(table_remove(&table, (uint64_t)key << 40), plain[key] != TABLE_ABSENT);
            plain[key] = TABLE_ABSENT;
        }
    }
    table_free(&table);
}

TEST(an_impossible_size_leaves_an_array_as_it_was) {
    ARRAY(double) numbers = {0};
    array_push(&numbers, 4.5);
    CHECK(!array_try_reserve(&numbers, SIZE_MAX / 4));
    CHECK_INT(numbers.count, 1);
    CHECK_NEAR(numbers.items[0], 4.5, 0);
    array_free(&numbers);
}
