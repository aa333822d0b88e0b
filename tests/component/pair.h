// Two servers on one daemon.
#pragma once

#include "tests/component/shard.h"
#include "tests/support/check.h"

enum { TAGGED_IDS = 32 };

struct pair {
    struct host_daemon *daemon;
    struct shard east, west;
};

static inline struct pair start_pair(const char *config) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.config = config});
    return (struct pair){daemon, shard_join(daemon, "east"), shard_join(daemon, "west")};
}

static inline void stop_pair(struct pair pair) {
    host_destroy(pair.east.host);
    host_destroy(pair.west.host);
    host_daemon_destroy(pair.daemon);
}

static inline void lose_daemon(struct pair pair) {
    host_daemon_kill(pair.daemon);
    CHECK(HOST_WAIT(!is_connected(pair.east) && !is_connected(pair.west), PATIENCE));
}

static inline void regain_daemon(struct pair pair) {
    host_daemon_start(pair.daemon);
    CHECK(HOST_WAIT(is_connected(pair.east) && is_connected(pair.west), PATIENCE));
}

// Tags the body, and gives its id on the other shard once it is there.
static inline int share(struct shard owner, int id, struct shard other) {
    static int tag;
    CHECK(CALL(owner.script, "A3D_SetExtra", id, 0, ++tag));
    CHECK(HOST_WAIT(find_tagged(other, tag, TAGGED_IDS) != NO_ID, PATIENCE));
    return find_tagged(other, tag, TAGGED_IDS);
}
