#include "client-debug/joints.h"

#include "client-debug/json.h"
#include "client-debug/session.h"
#include "common/text.h"
#include "world/joint.h"

void joints_visit(struct client *client, uint64_t body, joint_visitor *visit, void *context) {
    struct joint_criteria criteria = {body};
    if (client_welcome(client)->commands <= COMMAND_JOIN)
        return;
    do {
        struct joint_page page;
        session_call(client, METHOD_FIND_JOINTS, &criteria, &page);
        ARRAY_EACH (report, &page.joints)
            visit(context, report);
        criteria.cursor = page.next > criteria.cursor ? page.next : 0;
    } while (criteria.cursor);
}

void joints_add_json(void *out, const struct joint_report *report) {
    json_record(out, NULL, joint_report_schema(), report);
}

static double for_people(const struct joint *joint, double position) {
    return joint_traits(joint->kind)->turns ? position / RADIANS_PER_DEGREE : position;
}

struct phrase show_joint_position(const struct joint_report *report) {
    struct phrase phrase;
    if (!report->acts)
        return report->joint.broken ? (struct phrase){"broken"} : (struct phrase){"waits"};
    // Adding zero turns -0 into 0.
    snprintf(phrase.text, sizeof phrase.text, "%g %s",
             round(for_people(&report->joint, report->position) * 1000) / 1000 + 0.0,
             joint_traits(report->joint.kind)->turns ? "degrees" : "m");
    return phrase;
}

struct phrase show_joint_force(const struct joint_report *report) {
    struct phrase phrase = {"unknown load"};
    if (report->force >= 0)
        snprintf(phrase.text, sizeof phrase.text, "%.0f N", report->force);
    return phrase;
}

struct phrase show_joint_settings(const struct joint *joint) {
    struct error list = {0}; // Each item starts with a comma and a space.
    if (joint->kind == JOINT_ROPE)
        error_set(&list, ", length %g", joint->length);
    if (joint->limited)
        error_set(&list, "%s, limits %g to %g", list.text, for_people(joint, joint->low),
                  for_people(joint, joint->high));
    if (joint->motor_force > 0)
        error_set(&list, "%s, motor %g/s with %g %s", list.text, for_people(joint, joint->motor_speed),
                  joint->motor_force, joint_traits(joint->kind)->turns ? "N m" : "N");
    if (joint->spring_frequency > 0)
        error_set(&list, "%s, spring %g Hz damped by %g", list.text, joint->spring_frequency,
                  joint->spring_damping);
    if (joint->spring_frequency > 0 && joint->spring_rest != 0)
        error_set(&list, "%s towards %g", list.text, for_people(joint, joint->spring_rest));
    if (joint->break_force > 0)
        error_set(&list, "%s, breaks at %g N", list.text, joint->break_force);
    if (joint->collide)
        error_set(&list, "%s, bodies collide", list.text);
    struct phrase phrase;
    text_copy(phrase.text, sizeof phrase.text, *list.text ? list.text + 2 : "-");
    return phrase;
}
