// Answers a peer's query: on the loop thread if that is quick, and else on a worker.
#pragma once

#include "daemon/query/answer.h"
#include "daemon/space/space.h"

// `run` is the loop thread's.
void query_serve(struct query_run *run, const struct request *request);

// Call while the peer has an `answer`: sends a frame that it waits for, or the answer.
void query_continue_answer(struct space_peer *peer);
