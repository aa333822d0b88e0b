#include "world/joint_report.h"

#include "protocol/schema.h"

struct phrase name_joint(const struct joint *joint) {
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s %d",
             joint->kind == JOINT_BALL ? "ball joint" : choice_label(joint_kind_choice(), joint->kind),
             (int)joint->id);
    return phrase;
}

struct phrase why_passes_joined(const struct joint_set *joints, const struct body *traveller,
                                const struct body *other) {
    struct phrase phrase = {0};
    for (const struct kept_joint *kept = NULL;
         traveller && traveller != other &&
         (kept = joint_set_next_of_body(joints, traveller->handle, kept));) {
        const struct joint *joint = &kept->joint;
        if ((joint->a == other->handle || joint->b == other->handle) && !joint->collide && !joint->broken)
            snprintf(phrase.text, sizeof phrase.text, "%.100s joins the two", name_joint(joint).text);
    }
    return phrase;
}

static struct phrase name_end(uint64_t handle, const struct body *body) {
    if (body)
        return name_body(body->kind, body->id);
    return handle ? (struct phrase){"a missing body"} : (struct phrase){"the world"};
}

struct joint_story joint_story(const struct kept_joint *kept, const struct body *a, const struct body *b,
                               struct shard_names names) {
    const struct joint *joint = &kept->joint;
    struct joint_report report = {
        .joint = *joint,
        .shard = names.find(names.context, handle_identity(joint->handle)),
        .acts = joint_acts(joint, a, b),
        .force = kept->loaded ? kept->force : -1,
        .torque = kept->torque,
    };
    if (a)
        report.point = transform_point(body_place(a), joint->anchor_a);
    if (a && report.acts) {
        report.position = joint_position(joint, body_place(a), joint_end_place(b));
        report.gap = joint_gap(joint, body_place(a), joint_end_place(b));
    }
    return (struct joint_story){report, name_end(joint->a, a), name_end(joint->b, b)};
}

struct joint_report joint_report_of(const struct joint_story *story) {
    struct joint_report report = story->report;
    report.a = story->a.text;
    report.b = story->b.text;
    return report;
}
