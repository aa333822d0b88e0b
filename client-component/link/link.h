// The connection to the daemon. It reconnects by itself, and waits only in link_start(), link_call() and,
// after a reload, link_receive().
#pragma once

#include "client-component/link/session.h"

// Waits for the daemon, for `start_wait` at most.
void link_start(void);
// Takes the frames that have arrived, and looks after the connection.
void link_receive(double now);
// Sends the writes that are queued.
void link_send(double now);
void link_stop(void);

// False while the daemon is absent or does not answer, and after a greeting until both ends have caught up.
bool link_is_up(void);
// Whether it is also quick enough for link_call().
bool link_answers(void);
// Whether it answers, and nothing has happened for a while.
bool link_is_idle(double now);

// Sends every queued write, then the request, and waits for the answer within the timeout. After one
// timeout it fails at once until the daemon answers again, and after a second until it is quick again.
// `params` and `result` are the records that the table names; the result's lists and text last until the next
// link_ or mirror_ call.
//
// Frames that arrive first are applied, so bodies may move, appear and go. No script is called.
// False also if the daemon refuses the request, which is logged.
bool link_call(enum method method, const void *params, void *result);

// When the timeout of a native that begins now ends. It is longer before the first tick.
double link_deadline(void);

// Like link_call(), for a native that asks more than once and must keep to one timeout in all.
bool link_call_by(double deadline, enum method method, const void *params, void *result);

// If a script writes faster than the daemon takes it, waits as link_call() does. Otherwise it costs nothing.
void link_make_room(void);

// Queues a request whose answer is dropped, ahead of the writes that are not sent yet. It works inside
// the session's `connected` hook. False if there is no connection.
bool link_post(enum method method, const void *params);

// What A3D_DidQueryFail() tells scripts. link_call() sets it; a query that is answered without the daemon
// clears it.
void link_set_query_failed(bool failed);
bool link_query_failed(void);
