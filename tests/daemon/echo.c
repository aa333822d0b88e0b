#include "tests/daemon/echo.h"

#include "common/system.h"
#include "tests/map/fixtures.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { ECHO_BYTES = 60 };

struct socket *start_echo(pid_t *process) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    char text[sizeof name.sun_path + 8];
    snprintf(name.sun_path, sizeof name.sun_path, "%s", scratch_path("echo.sock"));
    snprintf(text, sizeof text, "unix:%s", name.sun_path);
    struct error error = {"cannot listen for the echo"};
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    fixture_require(listener >= 0 && bind(listener, (struct sockaddr *)&name, sizeof name) == 0 &&
                        listen(listener, 1) == 0,
                    &error);
    if ((*process = fork()) == 0) {
        int peer = accept(listener, NULL, NULL);
        ssize_t size;
        while ((size = read(peer, text, sizeof text)) > 0 && write(peer, text, size) == size) {
        }
        _exit(0);
    }
    close(listener);
    struct address address;
    struct route route;
    fixture_require(address_parse(&address, text, &error) && socket_resolve(&route, &address, &error),
                    &error);
    struct socket *echo = socket_connect(&route, 0, &error);
    fixture_require(echo, &error);
    return echo;
}

double time_echo(struct socket *echo) {
    char bytes[ECHO_BYTES] = {0};
    size_t done;
    struct error error = {"the echo is silent"};
    double start = system_now();
    fixture_require(socket_send(echo, bytes, sizeof bytes, &done, &error) == SOCKET_OK &&
                        socket_wait(echo, SOCKET_READABLE, start + 60) &&
                        socket_receive(echo, bytes, sizeof bytes, &done, &error) == SOCKET_OK,
                    &error);
    return system_now() - start;
}
