// The figures of the daemon, its spaces and their shards.
#pragma once

#include "daemon/space/space.h"

typedef ARRAY(struct shard_status) shard_status_list;

// A status, and the lists that it points into.
struct status_report {
    struct daemon_status status;
    ARRAY(struct space_status) spaces;
    shard_status_list shards;
    ARRAY(struct error) limits; // In words, for each space.
};

// Of the spaces that `peer` may see, or with no peer that `token` may. Good until the loop runs on.
void status_report_make(struct status_report *report, const struct space_set *set,
                        const struct space_peer *peer, const struct access_token *token);
void status_report_free(struct status_report *report);

void reply_space_status(const struct request *request, const struct space *space);
