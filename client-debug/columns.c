#include "client-debug/columns.h"

#include "common/text.h"

#include <stdarg.h>

enum { COLUMNS_LIMIT = 16, GAP = 2 };

void columns_heading(struct columns *columns, const char *row) {
    buffer_print(&columns->cells, "%s\n", row);
}

static void add_cell(struct columns *columns, const char *format, va_list arguments) {
    char text[1024], shown[2 * sizeof text];
    vsnprintf(text, sizeof text, format, arguments);
    buffer_print(&columns->cells, "%s\t", text_escape(shown, sizeof shown, text));
}

void columns_add(struct columns *columns, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_cell(columns, format, arguments);
    va_end(arguments);
}

void columns_end_row(struct columns *columns) {
    columns->cells.items[columns->cells.count - 1] = '\n';
}

void columns_pair(struct columns *columns, const char *name, const char *format, ...) {
    columns_add(columns, "%s", name);
    va_list arguments;
    va_start(arguments, format);
    add_cell(columns, format, arguments);
    va_end(arguments);
    columns_end_row(columns);
}

static bool starts_character(uint8_t byte) {
    return (byte & 0xc0) != 0x80;
}

// The first pass measures, and the second prints.
void columns_print(struct columns *columns) {
    int widths[COLUMNS_LIMIT] = {0};
    for (int printing = 0; printing < 2; printing++) {
        int column = 0, width = 0;
        ARRAY_EACH (byte, &columns->cells) {
            if (*byte != '\t') {
                if (printing)
                    putchar(*byte);
                width = *byte == '\n' ? 0 : width + starts_character(*byte);
                column = *byte == '\n' ? 0 : column;
                continue;
            }
            widths[column] = width > widths[column] ? width : widths[column];
            if (printing)
                printf("%*s", widths[column] - width + GAP, "");
            column += column < COLUMNS_LIMIT - 1;
            width = 0;
        }
    }
    array_free(&columns->cells);
}

static double to_millimetres(double metres) {
    return round(metres * 1000) / 1000 + 0.0; // Adding zero turns -0 into 0.
}

struct phrase show_vector(vec3 vector) {
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.10g, %.10g, %.10g", to_millimetres(vector.x),
             to_millimetres(vector.y), to_millimetres(vector.z));
    return phrase;
}

struct phrase show_layer(int32_t layer) {
    struct phrase phrase = {"all"};
    if (layer >= 0)
        snprintf(phrase.text, sizeof phrase.text, "%d", (int)layer);
    return phrase;
}

struct phrase show_space_memory(const struct space_status *space) {
    struct phrase phrase = {"-"};
    if (space->memory_limit)
        snprintf(phrase.text, sizeof phrase.text, "%.1f of %.0f MB", (double)space->memory / 0x1p20,
                 (double)space->memory_limit / 0x1p20);
    return phrase;
}

struct error show_space_trouble(const struct space_status *space) {
    struct error trouble = {""};
    if (space->state == SPACE_STATE_STALLED)
        error_set(&trouble, "has been in one step for %.1f s", space->step_age);
    if (*space->limited_by)
        error_set(&trouble, "%s%shas met its limits: %s", trouble.text, *trouble.text ? ", and " : "",
                  space->limited_by);
    return trouble;
}
