#include "tests/support/check.h"

#include "common/array.h"
#include "tests/support/scratch.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, TEST_SECONDS = 240 };

struct test {
    const char *name;
    void (*run)(void);
};

static ARRAY(struct test) tests;
static char context[256];

void check_register(const char *name, void (*run)(void)) {
    array_push(&tests, (struct test){name, run});
}

void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

// Skips the leak check, which would only report what the test had no chance to free.
__attribute__((noreturn)) static void leave_early(int status) {
    fflush(stdout);
    _exit(status);
}

void check_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("# %s:%d: ", file, line);
    vprintf(format, arguments);
    va_end(arguments);
    printf(context[0] ? " (%s)\n" : "%s\n", context);
    leave_early(EXIT_FAILURE);
}

void check_skip(const char *reason) {
    printf("# skipped: %s\n", reason);
    leave_early(EXIT_SKIPPED);
}

void check_int(const char *file, int line, const char *what, int64_t actual, int64_t expected) {
    if (actual != expected)
        check_fail(file, line, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
}

void check_near(const char *file, int line, const char *what, double actual, double expected,
                double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        check_fail(file, line, "%s is %.9g, not within %g of %.9g", what, actual, tolerance, expected);
}

void check_vec(const char *file, int line, const char *what, vec3 actual, vec3 expected, double tolerance) {
    if (!(v3_distance(actual, expected) <= tolerance))
        check_fail(file, line, "%s is (%.9g, %.9g, %.9g), not within %g of (%.9g, %.9g, %.9g)", what,
                   actual.x, actual.y, actual.z, tolerance, expected.x, expected.y, expected.z);
}

void check_text(const char *file, int line, const char *what, const char *actual, const char *expected,
                bool whole) {
    if (!actual || (whole ? strcmp(actual, expected) != 0 : !strstr(actual, expected)))
        check_fail(file, line, "%s is \"%s\", %s \"%s\"", what, actual ? actual : "(null)",
                   whole ? "not" : "without", expected);
}

const char *check_shared_data(const char *name) {
    static char path[4096];
    const char *source = getenv("A3D_SOURCE");
    int length = snprintf(path, sizeof path, "%s/../shared/data/", source ? source : ".");
    if (access(path, R_OK) != 0)
        check_skip("the real collision files are not at ../shared/data");
    snprintf(path + length, sizeof path - (size_t)length, "%s", name);
    return path;
}

// In a process group of its own, so that a failed test leaves no daemon running.
static int run_apart(const struct test *test) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(TEST_SECONDS);
        test->run();
        exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return EXIT_FAILURE;
    kill(-child, SIGKILL);
    if (WIFSIGNALED(status))
        printf("# ended by signal %d\n", WTERMSIG(status));
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    int count = 0, failed = 0;
    ARRAY_EACH (test, &tests) {
        if (argc > 1 && !strstr(test->name, argv[1]))
            continue;
        scratch_folder();
        int status = getenv("A3D_NO_FORK") ? (test->run(), EXIT_SUCCESS) : run_apart(test);
        scratch_remove();
        bool ok = status == EXIT_SUCCESS || status == EXIT_SKIPPED;
        failed += !ok;
        printf("%s %d - %s%s\n", ok ? "ok" : "not ok", ++count, test->name,
               status == EXIT_SKIPPED ? " # SKIP" : "");
    }
    printf("1..%d\n", count);
    return failed || count == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
