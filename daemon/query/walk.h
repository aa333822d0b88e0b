// Answers the requests about a space's navigation mesh.
#pragma once

#include "daemon/space/space.h"

void handle_walk_ready(const struct request *request);
void handle_walk_question(const struct request *request, struct space *space);
void handle_walk_view(const struct request *request, struct space *space);
