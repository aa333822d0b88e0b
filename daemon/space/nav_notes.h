// What has happened in a space's state that its navigation has yet to hear of. All zeros is nothing.
#pragma once

#include "daemon/nav/atlas.h"
#include "daemon/space/state.h"

// Past so many changes, all scenery counts as changed. Tiles whose own has not are still not built again.
enum { SCENERY_CHANGES_LIMIT = 1024 };

struct nav_notes {
    bool watches_scenery; // There is an atlas.
    ARRAY(struct scenery_change) changes;
    ARRAY(uint64_t) goal_takers;
};

// Call it before and after a command about a body is applied.
void nav_notes_command(struct nav_notes *notes, const struct state *state, const struct command *command,
                       bool applied);
void nav_notes_record(struct nav_notes *notes, const struct state *state, struct record_key key);

// For a body that a step has brought to rest.
void nav_notes_rested(struct nav_notes *notes, const struct state *state, uint64_t handle);

void nav_notes_free(struct nav_notes *notes);
