// What tests that play a script have in common.
#pragma once

// Seconds, for waits that should end far sooner.
#define PATIENCE 60.0

enum { NO_ID = -1, NO_MODEL = -1, ANY = -1, BALL_MODEL = 1598, NO_OBJECT = 65535 };

// A stand-in server with one gamemode.
struct shard {
    struct host *host;
    struct host_script *script;
};
