#include "protocol/address.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>

static bool parse_tcp(struct address *address, const char *host, struct error *error) {
    const char *colon = strrchr(host, ':');
    if (!colon || strchr(colon, ']'))
        return fail(error, "it has no port: write tcp:HOST:PORT");
    const char *digits = colon + 1;
    size_t count = strlen(digits);
    if (count == 0 || count > 5 || strspn(digits, "0123456789") != count || atol(digits) > UINT16_MAX)
        return fail(error, "its port is not a number up to 65535");

    size_t length = (size_t)(colon - host);
    if (length >= 2 && host[0] == '[' && host[length - 1] == ']') {
        host++;
        length -= 2;
    } else if (memchr(host, ':', length)) {
        return fail(error, "an IPv6 host goes in brackets, as in tcp:[::1]:7790");
    }
    if (length == 0)
        return fail(error, "it has no host: write tcp:HOST:PORT");
    if (length >= sizeof address->place)
        return fail(error, "its host is longer than %zu bytes", sizeof address->place - 1);
    address->kind = ADDRESS_TCP;
    address->port = (uint16_t)atol(digits);
    memcpy(address->place, host, length);
    return true;
}

static bool parse_unix(struct address *address, const char *path, struct error *error) {
    if (!*path)
        return fail(error, "it has no path: write unix:PATH");
    if (!text_copy(address->place, sizeof address->place, path))
        return fail(error, "its path is too long for a socket: use a shorter or a relative one");
    address->kind = ADDRESS_UNIX;
    return true;
}

bool address_parse(struct address *address, const char *text, struct error *error) {
    *address = (struct address){0};
    text_copy(address->text, sizeof address->text, text);
    bool parsed = strncmp(text, "unix:", 5) == 0  ? parse_unix(address, text + 5, error)
                  : strncmp(text, "tcp:", 4) == 0 ? parse_tcp(address, text + 4, error)
                                                  : fail(error, "write unix:PATH or tcp:HOST:PORT");
    char shown[sizeof address->text];
    return parsed ||
           fail(error, "\"%s\" is not an address: %s", text_escape(shown, sizeof shown, text), error->text);
}
