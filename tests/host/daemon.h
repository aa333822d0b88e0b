// A real a3dd for a test, in a folder of its own. It dies with the process that started it.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct host_daemon;

struct host_daemon_options {
    const char *program;          // The default is $A3DD. Without one, the test is skipped.
    const char *config;           // The text of its configuration file, if it has one.
    const char *database;         // The path of its map, if it has one.
    const char *const *arguments; // Further arguments, up to a NULL.
    bool not_yet;                 // Leave the start to host_daemon_start().
};

// Starts it on a Unix socket. `options` may be NULL.
struct host_daemon *host_daemon_create(const struct host_daemon_options *options);

// Starts it, or starts it again, and waits until its socket takes connections.
void host_daemon_start(struct host_daemon *daemon);

// SIGKILL, which leaves the socket's file behind.
void host_daemon_kill(struct host_daemon *daemon);

// SIGSTOP or SIGCONT. It has stopped by the time this returns.
void host_daemon_freeze(struct host_daemon *daemon, bool frozen);

// SIGTERM. True if it then exits with status 0; otherwise its log is printed.
bool host_daemon_stop(struct host_daemon *daemon);

// Stops it if it runs, and frees it. An unclean exit, such as a sanitizer's finding, ends the test.
void host_daemon_destroy(struct host_daemon *daemon);

// As "unix:PATH".
const char *host_daemon_address(const struct host_daemon *daemon);
const char *host_daemon_folder(const struct host_daemon *daemon);
// 0 while it is not running.
pid_t host_daemon_pid(const struct host_daemon *daemon);
// All that it has printed, in all its runs. Valid until the next call.
const char *host_daemon_log(struct host_daemon *daemon);

// The process that listens on the Unix socket at `path`, such as a host's private daemon; or 0.
pid_t host_socket_owner(const char *path);
