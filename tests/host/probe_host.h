// A stand-in host that runs the probe component.
#pragma once

#include "tests/host/host.h"
#include "tests/support/check.h"

struct probe {
    struct host *host;
    struct host_script *script;
};

static inline struct host *probe_create(struct host_options options) {
    options.component = PROBE_PATH;
    return host_create(&options);
}

static inline struct probe probe_start(struct host_options options) {
    struct host *host = probe_create(options);
    host_start(host);
    return (struct probe){host, host_load_gamemode(host)};
}
