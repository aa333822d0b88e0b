// Asking a daemon about its joints, and putting them in words.
#pragma once

#include "protocol/client.h"
#include "world/explain.h"

typedef void joint_visitor(void *context, const struct joint_report *report);

// Visits the joints of that body, or with 0 all of them. A daemon of the first release has none. The visitor
// must not use the client.
void joints_visit(struct client *client, uint64_t body, joint_visitor *visit, void *context);

// A joint_visitor that adds to an open JSON array in a byte_buffer.
void joints_add_json(void *out, const struct joint_report *report);

// "12.5 degrees", "0.3 m"; or why it has no position.
struct phrase show_joint_position(const struct joint_report *report);

// "98 N", or "unknown load".
struct phrase show_joint_force(const struct joint_report *report);

// "limits -90 to 90, motor 30/s with 200 N m"; or "-".
struct phrase show_joint_settings(const struct joint *joint);
