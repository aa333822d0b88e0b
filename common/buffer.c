#include "common/buffer.h"

#include <stdarg.h>
#include <string.h>

void buffer_append(byte_buffer *buffer, const void *data, size_t size) {
    if (size == 0)
        return;
    array_reserve(buffer, buffer->count + size);
    memcpy(buffer->items + buffer->count, data, size);
    buffer->count += size;
}

void buffer_print(byte_buffer *buffer, const char *format, ...) {
    for (size_t room = 256;;) {
        array_reserve(buffer, buffer->count + room);
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf((char *)buffer->items + buffer->count, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            return;
        if ((size_t)length < room) {
            buffer->count += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}
