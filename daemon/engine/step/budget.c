#include "daemon/engine/step/budget.h"

static size_t spare(const struct budget *budget) {
    size_t fixed = budget->bodies + budget->others;
    return budget->limit > fixed ? budget->limit - fixed : 0;
}

static size_t for_lists(const struct budget *budget) {
    return spare(budget) / 4 * 3;
}

bool budget_allows(struct budget *budget, size_t bytes) {
    bool allowed = budget->lists + bytes <= for_lists(budget);
    budget->limits_met |= allowed ? 0 : ENGINE_LIMIT_MEMORY;
    return allowed;
}

size_t budget_for_contacts(const struct budget *budget) {
    return spare(budget) - (budget->lists < for_lists(budget) ? budget->lists : for_lists(budget));
}

struct budget budget_share(const struct budget *budget, size_t shares) {
    struct budget share = *budget;
    if (budget->lists < for_lists(budget) && shares > 0)
        share.lists = for_lists(budget) - (for_lists(budget) - budget->lists) / shares;
    return share;
}

void budget_take_share(struct budget *budget, const struct budget *given, const struct budget *spent) {
    budget->lists += spent->lists - given->lists;
    budget->work += spent->work - given->work;
    budget->limits_met |= spent->limits_met;
}

bool budget_grow(struct budget *budget, void *items, size_t *capacity, size_t item_size, size_t assured) {
    size_t before = *capacity;
    // An array doubles.
    if (before >= assured && !budget_allows(budget, before * item_size))
        return false;
    if (!array_grow(items, capacity, before + 1, item_size))
        out_of_memory();
    budget->lists += (*capacity - before) * item_size;
    return true;
}
