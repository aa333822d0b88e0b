#include "common/command_line.h"

#include <string.h>

bool argument_next(struct argument *argument) {
    const char *text = *argument->rest;
    if (text)
        *argument = (struct argument){argument->rest + 1, text, (int)strcspn(text, "="),
                                      text[0] == '-' && text[1] && !strchr("0123456789.", text[1])};
    return text;
}

bool argument_is(const struct argument *argument, const char *option) {
    return (int)strlen(option) == argument->length && memcmp(argument->text, option, strlen(option)) == 0;
}

const char *argument_value(struct argument *argument, bool takes_value) {
    const char *end = argument->text + argument->length;
    if (!takes_value)
        return *end ? NULL : "";
    return *end ? end + 1 : *argument->rest ? *argument->rest++ : NULL;
}
