// What the state knows of joints.
#include "daemon/inspect/inspect.h"
#include "world/joint_report.h"

// A search for one body's joints goes through no more than this many for a page.
enum { PAGE_TRIES = 8192 };

void handle_find_joints(const struct request *request, struct space *space) {
    const struct joint_criteria *search = request->params;
    const struct handle_table *table = &space->state->records.joints.by_handle;
    ARRAY(struct joint_story) stories = {0};
    ARRAY(struct joint_report) reports = {0};
    uint32_t slot = search->cursor, limit = handle_table_slot_limit(table);
    for (; slot < limit && stories.count < JOINT_PAGE_LIMIT && slot - search->cursor < PAGE_TRIES; slot++) {
        const struct kept_joint *kept = handle_table_at(table, slot);
        if (kept && (!search->body || search->body == kept->joint.a || search->body == kept->joint.b))
            array_push(&stories, joint_story(kept, state_body(space->state, kept->joint.a),
                                             state_body(space->state, kept->joint.b), shard_names_of(space)));
    }
    ARRAY_EACH (story, &stories)
        array_push(&reports, joint_report_of(story));
    request_reply(request, &(struct joint_page){{reports.items, reports.count}, slot < limit ? slot : 0});
    array_free(&stories);
    array_free(&reports);
}

void handle_joint_load(const struct request *request, struct space *space) {
    const struct joint_target *target = request->params;
    const struct kept_joint *kept = joint_set_find(&space->state->records.joints, target->handle);
    request_reply(request, kept && kept->loaded
                               ? &(struct joint_load){target->handle, kept->force, kept->torque}
                               : &(struct joint_load){0});
}
