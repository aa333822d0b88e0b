#include "daemon/net/request.h"

#include <stdarg.h>

struct connection *request_connection(const struct request *request) {
    // Ids rise with age, and so does the list.
    struct connection **connections = request->network->connections.items;
    size_t low = 0, high = request->network->connections.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (connections[middle]->id == request->connection_id)
            return connection_is_open(connections[middle]) ? connections[middle] : NULL;
        if (connections[middle]->id < request->connection_id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void request_reply(const struct request *request, const void *result) {
    struct connection *connection = request_connection(request);
    if (!connection)
        return;
    if (encode_result(&connection->output, request->id, request->method, result))
        connection_flush(connection);
    else
        request_refuse(request, FAILURE_LIMIT, "the answer is too large for one message");
}

void request_refuse(const struct request *request, enum failure_code code, const char *format, ...) {
    struct connection *connection = request_connection(request);
    if (!connection)
        return;
    struct error reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    if (!encode_failure(&connection->output, request->id, &(struct failure){code, reason.text}))
        out_of_memory();
    connection_flush(connection);
}
