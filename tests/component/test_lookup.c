// A daemon that is known by a host's name. This program is the name server.
#include "tests/component/shard.h"
#include "tests/support/check.h"

#include <dlfcn.h>
#include <netdb.h>
#include <stdatomic.h>

#define TOKEN "the-right-secret-word"
#define EXPORTED __attribute__((visibility("default")))

static struct {
    _Atomic(const char *) answer; // NULL while the name is unknown.
    atomic_bool silent;
    atomic_int asked, answered;
} names;

EXPORTED int getaddrinfo(const char *name, const char *service, const struct addrinfo *req,
                         struct addrinfo **pai) {
    names.asked++;
    for (double deadline = system_now() + PATIENCE; names.silent && system_now() < deadline;)
        system_sleep(0.001);
    const char *answer = strcmp(name, "physics") == 0 ? names.answer : NULL;
    int status = answer
                     ? ((__typeof__(&getaddrinfo))dlsym(RTLD_NEXT, "getaddrinfo"))(answer, service, req, pai)
                     : EAI_NONAME;
    names.answered++;
    return status;
}

static struct shard start_server(int port) {
    char address[64];
    snprintf(address, sizeof address, "tcp:physics:%d", port);
    names.asked = names.answered = 0;
    struct host *host = shard_prepare((struct host_options){0});
    host_set_string(host, "3dandreas.daemon", address);
    host_set_string(host, "3dandreas.token", TOKEN);
    host_set_int(host, "3dandreas.start_wait", 3000);
    return shard_start(host);
}

static struct host_daemon *start_daemon(const char *host, int port) {
    char address[64];
    snprintf(address, sizeof address, "tcp:%s:%d", host, port);
    names.answer = host;
    return host_daemon_create(&(struct host_daemon_options){
        .config = "{\"tokens\": [{\"token\": \"" TOKEN "\", \"role\": \"shard\"}]}",
        .arguments = (const char *const[]){"--listen", address, NULL}});
}

TEST(the_server_ticks_while_the_name_server_is_silent) {
    int port = free_port();
    struct host_daemon *daemon = start_daemon("127.0.0.1", port);
    names.silent = true;
    struct shard shard = start_server(port);
    CHECK_CONTAINS(host_log(shard.host), "the name server has not answered");
    CHECK(names.asked == 1 && names.answered == 0);
    names.silent = false;
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));

    // The last address serves meanwhile.
    names.silent = true;
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(names.asked > names.answered, PATIENCE));
    int answered = names.answered;
    host_daemon_start(daemon);
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));

    host_destroy(shard.host);
    CHECK_INT(names.answered, answered);
    names.silent = false;
    CHECK(HOST_WAIT(names.answered > answered, PATIENCE));
    host_daemon_destroy(daemon);
}

TEST(a_daemon_is_found_again_at_a_new_address) {
    int port = free_port();
    names.answer = NULL;
    struct shard shard = start_server(port);
    CHECK_CONTAINS(host_log(shard.host), "cannot look up the host");
    const char *const addresses[] = {"127.0.0.1", "127.0.0.2"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        struct host_daemon *daemon = start_daemon(addresses[i], port);
        CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
        host_daemon_destroy(daemon);
        CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    }
    host_destroy(shard.host);
}
