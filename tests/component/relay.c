#include "tests/component/relay.h"

#include "common/random.h"
#include "common/system.h"
#include "common/text.h"
#include "tests/support/check.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static struct sockaddr_un place_of(const char *path) {
    struct sockaddr_un place = {AF_UNIX};
    text_copy(place.sun_path, sizeof place.sun_path, path);
    return place;
}

// Until either end closes, or `left` bytes have been read from the end that is `counted`.
static void pass_bytes(const int ends[2], int counted, size_t left, struct random *random,
                       struct relay_plan plan) {
    size_t longest = plan.longest_piece;
    char bytes[4096];
    struct pollfd watched[2] = {{ends[0], POLLIN}, {ends[1], POLLIN}};
    while (left > 0 && poll(watched, 2, -1) > 0) {
        for (int from = 0; from < 2 && left > 0; from++) {
            if (!watched[from].revents)
                continue;
            size_t size =
                1 + random_below(random, (uint32_t)(longest < sizeof bytes ? longest : sizeof bytes));
            ssize_t count = recv(ends[from], bytes, from == counted && size > left ? left : size, 0);
            if (from == 1 && plan.delay > 0)
                system_sleep(plan.delay);
            if (count <= 0 || send(ends[!from], bytes, (size_t)count, MSG_NOSIGNAL) != count)
                return;
            left -= from == counted ? (size_t)count : 0;
        }
    }
}

__attribute__((noreturn)) static void serve(int listener, const char *target, struct relay_plan plan) {
    struct random random = {plan.seed};
    struct sockaddr_un place = place_of(target);
    for (int connection = 0;; connection++) {
        int ends[2] = {accept(listener, NULL, NULL), socket(AF_UNIX, SOCK_STREAM, 0)};
        size_t cut = connection < plan.cuts ? plan.first_cut + (size_t)connection * plan.stride : SIZE_MAX;
        if (connect(ends[1], (struct sockaddr *)&place, sizeof place) == 0)
            pass_bytes(ends, connection % 2, cut, &random, plan);
        close(ends[0]);
        close(ends[1]);
    }
}

pid_t relay_start(const char *path, const char *target, struct relay_plan plan) {
    struct sockaddr_un place = place_of(path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CHECK(bind(listener, (struct sockaddr *)&place, sizeof place) == 0 && listen(listener, 8) == 0);
    pid_t relay = fork();
    CHECK(relay >= 0);
    if (relay == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // A copy of another server's socket would keep its connection open.
        dup2(listener, STDIN_FILENO);
        closefrom(STDERR_FILENO + 1);
        serve(STDIN_FILENO, target, plan);
    }
    close(listener);
    return relay;
}

void relay_stop(pid_t relay) {
    kill(relay, SIGKILL);
    waitpid(relay, NULL, 0);
}
