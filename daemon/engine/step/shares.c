// A step with many bodies awake does its work in shares, which any thread may take.
//
// A share sees a copy of the sim, with accounts and scratch of its own. It changes only its own bodies and
// their contacts, and lists what is left to do to the trees, the pairs and the awake list. The step's own
// thread then does that, share by share. Shares are cut by counts alone, so the bits are the same with any
// help or none.
#include "daemon/engine/step/state.h"

enum { SHARED_BODIES = 1024 };

// Shares go over the bodies more often, and that costs a heap a third more. Nor can its few islands be
// shared.
bool is_worth_sharing(const struct sim *sim) {
    return sim->awake.count >= SHARED_BODIES && sim->touching_pairs < sim->awake.count;
}

struct sharing {
    struct sim *sim;
    size_t count;
    share_work *work;
    void *context;
};

static void run_share(void *context, size_t index, unsigned hand) {
    const struct sharing *sharing = context;
    const struct sim *sim = sharing->sim;
    // On the stack, since its neighbours in the array are other threads'.
    struct share share = sim->shares.list.items[index];
    share.refitted.count = share.left.count = share.pairs.count = share.contacts.count =
        share.output.events.count = 0;
    share.among_neighbours = 0;
    share.any_fast = false;
    share.accounts = (struct accounts){budget_share(budget_of(sim), sharing->count), lookup_share(sim)};

    struct sim view = *sim;
    view.accounts = &share.accounts;
    view.share = &share;
    view.first_event = 0;
    view.solving = sim->shares.hands[hand];
    view.solving.solver.portable = sim->solving.solver.portable;
    if (!is_abandoned(sim))
        sharing->work(&view, index, sharing->context);
    sim->shares.hands[hand] = view.solving;
    sim->shares.list.items[index] = share;
}

struct share *run_shares(struct sim *sim, size_t count, share_work *work, void *context) {
    array_pad(&sim->shares.list, count);
    if (!sim->shares.hands)
        sim->shares.hands = allocate(CREW_LIMIT, sizeof *sim->shares.hands);
    struct sharing sharing = {sim, count, work, context};
    if (sim->crew.run && count > 1)
        sim->crew.run(sim->crew.owner, count, run_share, &sharing);
    else
        for (size_t i = 0; i < count; i++)
            run_share(&sharing, i, 0);
    const struct budget given = budget_share(budget_of(sim), count);
    for (size_t i = 0; i < count; i++)
        budget_take_share(budget_of(sim), &given, &sim->shares.list.items[i].accounts.budget);
    return sim->shares.list.items;
}

void put_refitted(struct sim *sim, const struct share *shares, size_t count) {
    for (const struct share *share = shares; share < shares + count && !is_abandoned(sim); share++) {
        ARRAY_EACH (rigid, &share->refitted) {
            prefetch(*rigid, offsetof(struct rigid, convex));
            prefetch(&(*rigid)->record.world, 2 * sizeof(int32_t));
            prefetch(&(*rigid)->proxy, sizeof(*rigid)->proxy);
        }
        ARRAY_EACH (rigid, &share->refitted)
            put_in_tree(sim, *rigid);
    }
}

size_t shares_memory(const struct shares *shares) {
    size_t bytes = shares->list.count * SHARE_BYTES + ARRAY_BYTES(&shares->solved);
    for (int hand = 0; shares->hands && hand < CREW_LIMIT; hand++)
        bytes += solving_memory(&shares->hands[hand]);
    return bytes;
}

void shares_free(struct shares *shares) {
    ARRAY_EACH (share, &shares->list) {
        array_free(&share->refitted);
        array_free(&share->left);
        array_free(&share->pairs);
        array_free(&share->contacts);
        array_free(&share->output.events);
    }
    array_free(&shares->list);
    array_free(&shares->solved);
    for (int hand = 0; shares->hands && hand < CREW_LIMIT; hand++)
        solving_free(&shares->hands[hand]);
    free(shares->hands);
    shares->hands = NULL;
}
