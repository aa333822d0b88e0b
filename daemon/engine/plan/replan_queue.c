#include "daemon/engine/plan/replan_queue.h"

#include <stddef.h>

#define OVERDUE_SECONDS 1.0
enum { OVERDUE_TURN = 4 };

static double rank(const struct replan_request *request, bool by_age) {
    return by_age ? -request->since : request->priority;
}

// Quickselect: brings the `count` that rank highest to the end.
static void select_highest(struct replan_request *items, size_t total, size_t count, bool by_age) {
    ptrdiff_t low = 0, high = (ptrdiff_t)total - 1, border = (ptrdiff_t)(total - count);
    while (count > 0 && low < high) {
        double pivot = rank(&items[low + (high - low) / 2], by_age);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (rank(&items[left], by_age) < pivot)
                left++;
            while (rank(&items[right], by_age) > pivot)
                right--;
            if (left <= right) {
                struct replan_request swapped = items[left];
                items[left++] = items[right];
                items[right--] = swapped;
            }
        }
        if (border <= right)
            high = right;
        else if (border >= left)
            low = left;
        else
            return;
    }
}

void replan_queue_select(replan_queue *list, size_t count, double now, unsigned *debt) {
    if (count >= list->count)
        return;
    size_t overdue = 0, turns = (*debt + count) / OVERDUE_TURN;
    *debt = (unsigned)((*debt + count) % OVERDUE_TURN);
    for (size_t i = 0; i < list->count && overdue < turns; i++)
        overdue += now - list->items[i].since > OVERDUE_SECONDS;
    select_highest(list->items, list->count, overdue, true);
    select_highest(list->items, list->count - overdue, count - overdue, false);
}
