// Turns a moving object's static candidates into its static contacts.
#include "daemon/engine/step/narrow_phase.h"

#include <string.h>

// A body gets this many even with no memory to spare: enough for the corner of a room.
enum { ASSURED_CONTACTS = 4 };

static bool same_party(struct party a, struct party b) {
    return a.type == b.type && (a.handle == b.handle || a.type == HIT_STATIC);
}

static void inherit(struct static_contact *contact, struct static_contact *old, size_t old_count) {
    struct static_contact *best = NULL;
    double most = SAME_CONTACT;
    for (struct static_contact *other = old; other < old + old_count; other++) {
        double cosine = v3_dot(from_float3(other->manifold.normal), from_float3(contact->manifold.normal));
        if (cosine > most && same_party(other->party, contact->party)) {
            most = cosine;
            best = other;
        }
    }
    if (best)
        manifold_take_over(&contact->manifold, &best->manifold);
}

// How far it is past the overlap that resting contacts have.
static double depth_of(const struct static_contact *contact) {
    return max_of(0, -manifold_gap(&contact->manifold) - 2 * contact->manifold.slop);
}

void update_static_contacts(const struct sim *sim, struct rigid *rigid) {
    if (rigid->steady && !rigid->stale) {
        ARRAY_EACH (contact, &rigid->static_contacts)
            manifold_follow(&contact->manifold, rigid, NULL);
        return;
    }
    if (rigid->stale)
        gather_candidates(sim, rigid);
    struct collision_list list;
    find_collisions(rigid, rigid->candidates.items, rigid->candidates.count, sim->step, &list);
    budget_of(sim)->work += rigid->candidates.count * rigid_part_count(rigid);

    struct static_contact old[COLLISIONS_LIMIT];
    size_t old_count = rigid->static_contacts.count;
    if (old_count > 0)
        memcpy(old, rigid->static_contacts.items, old_count * sizeof *old);
    rigid->static_contacts.count = 0;
    for (const struct static_collision *found = list.items; found < list.items + list.count; found++) {
        if (found->hidden)
            continue;
        const struct static_candidate *candidate = found->candidate;
        struct static_contact contact = {.party = candidate->party, .mover = candidate->mover};
        manifold_set(&contact.manifold, &found->collision, &found->approach, rigid->convex.centre,
                     (contact.mover ? contact.mover : rigid)->convex.centre);
        if (manifold_least_gap(&contact.manifold, rigid, contact.mover, sim->step) > 2 * rigid->skin)
            continue;
        manifold_set_surface(&contact.manifold, rigid, contact.mover, candidate->friction, candidate->bounce);
        inherit(&contact, old, old_count);
        if (!budget_make_room(budget_of(sim), &rigid->static_contacts, ASSURED_CONTACTS))
            break;
        array_push(&rigid->static_contacts, contact);
        // Deepest first. When a body is squeezed the contact solved last wins, and that must be the one that
        // it has not yet sunk into.
        struct static_contact *static_contacts = rigid->static_contacts.items;
        for (size_t i = rigid->static_contacts.count - 1;
             i > 0 && depth_of(&static_contacts[i]) > depth_of(&static_contacts[i - 1]); i--) {
            static_contacts[i] = static_contacts[i - 1];
            static_contacts[i - 1] = contact;
        }
    }
}
