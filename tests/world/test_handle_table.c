#include "common/random.h"
#include "tests/support/check.h"
#include "world/handle_table.h"

TEST(a_handle_keeps_its_slot_and_the_last_freed_goes_first) {
    enum { HANDLES = 50 };
    struct handle_table table = {0};
    struct random random = {1};
    uint32_t slots[HANDLES], freed[HANDLES], freed_count = 0, fresh = 0;
    for (int i = 0; i < HANDLES; i++)
        slots[i] = NO_SLOT;
    for (int turn = 0; turn < 2000; turn++) {
        uint64_t handle = random_below(&random, HANDLES);
        if (slots[handle] == NO_SLOT) {
            slots[handle] = handle_table_add(&table, handle, &slots[handle]);
            CHECK_INT(slots[handle], freed_count ? freed[--freed_count] : fresh++);
        } else {
            handle_table_remove(&table, handle);
            CHECK(!handle_table_at(&table, slots[handle]));
            freed[freed_count++] = slots[handle];
            slots[handle] = NO_SLOT;
        }
        CHECK_INT(handle_table_count(&table), fresh - freed_count);
        for (uint64_t each = 0; each < HANDLES; each++)
            CHECK(handle_table_find(&table, each) == (slots[each] == NO_SLOT ? NULL : &slots[each]));
    }
    handle_table_free(&table);
}
