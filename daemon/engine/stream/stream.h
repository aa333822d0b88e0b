// Decides which player gets which player object, and which of its moves. It runs around the planner, on the
// thread that steps, and costs nothing until a shard shows a body nearby.
#pragma once

#include "daemon/engine/plan/plan.h"
#include "daemon/engine/stream/orders.h"

struct stream;

typedef ARRAY(struct shown_object) shown_list;

struct stream *stream_create(struct planner *planner, double rate);
void stream_destroy(struct stream *stream);

// Sees every command, after the planner has.
void stream_apply(struct stream *stream, const struct command *command);

// What the shard of that identity says. A viewer has passed viewer_state_is_sane(). `body` is the one that
// the report is about.
void stream_take_viewer(struct stream *stream, uint32_t identity, const struct viewer_state *state);
void stream_take_shown(struct stream *stream, uint32_t identity, const struct shown_object *shown);
void stream_take_report(struct stream *stream, uint32_t identity, const struct body *body,
                        const struct move_report *report);
bool viewer_state_is_sane(const struct viewer_state *state);

// While a shard is held it gets no orders, and what it lacks is remembered.
void stream_hold(struct stream *stream, uint32_t identity, bool held);
void stream_forget_shard(struct stream *stream, uint32_t identity);

// The two halves of step number `step`. The first picks who sees what, so it comes before the planner's step.
// The second appends the orders.
void stream_choose(struct stream *stream, uint64_t step, const struct sim_output *output,
                   const struct budget *budget);
void stream_spend(struct stream *stream, order_list *orders);

size_t stream_memory(const struct stream *stream);

// True if it needs no more steps while nothing moves.
bool stream_is_idle(const struct stream *stream);

// Appends what that player is believed to see.
void stream_describe(const struct stream *stream, uint32_t identity, uint32_t player, shown_list *shown);
