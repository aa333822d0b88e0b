// protocol/table.def as data, for the codec and for whatever prints records or documents them.
#pragma once

#include "protocol/records.h"

// Lower case where the table spells the type.
enum value_type {
    VALUE_bool,
    VALUE_i32,
    VALUE_u32,
    VALUE_u64,
    VALUE_f64,
    VALUE_vec3,
    VALUE_quat,
    VALUE_text,
    VALUE_bytes,
    VALUE_choice,
    VALUE_record,
    VALUE_command,
    VALUE_handle = VALUE_u64,
    VALUE_hash = VALUE_u64
};

enum field_form {
    FORM_SINGLE,
    FORM_LIST, // A LIST, sent as an array.
    FORM_ROWS, // A LIST of flat records, sent as one binary string: a 16-bit row length, then the rows,
               // little-endian and unpadded, with 32-bit floats.
};

struct choice {
    const char *name, *doc;
    const char *const *labels;
    size_t count;
};

struct field {
    const char *name, *doc;
    enum value_type type;
    enum field_form form;
    size_t offset;
    size_t limit;    // Of a list's items.
    double fallback; // What a number or a flag is when it is left out.
    const struct schema *(*record)(void);
    const struct choice *(*choice)(void);
    const char
        *type_name; // As the table spells it, which tells a handle from a u64. NULL if it has no such type.
};

struct schema {
    const char *name, *doc;
    size_t size;
    const struct field *fields;
    size_t count;
};

// What every LIST looks like.
struct any_list {
    const void *items;
    size_t count;
};

struct command_info {
    const char *name, *doc;
    const struct schema *(*record)(void);
};

struct method_info {
    const char *name, *doc;
    enum role role; // The least that may send it.
    const struct schema *(*params)(void);
    const struct schema *(*result)(void); // NULL for a notification.
};

// body_schema(), body_kind_choice(), and so on.
#define CHOICE(name, ...) const struct choice *name##_choice(void);
#define RECORD(name, ...) const struct schema *name##_schema(void);
#define COMMAND(...)
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"

const struct command_info *command_info(enum command_op op);
const struct method_info *method_info(enum method method);

// METHOD_UNKNOWN if there is none of that name.
enum method method_find(const char *name, size_t length);

// "unknown" for a value that this release has no label for.
const char *choice_label(const struct choice *choice, uint32_t value);

// The size in memory of a field's value, or of one item if it is a list.
size_t field_item_size(const struct field *field);

// A flag, an integer, a choice or an f64, as a double. `value` points at the field's value.
double number_load(enum value_type type, const void *value);
void number_store(enum value_type type, void *value, double number);

// Gives every field its default: the table's, else zero, the identity rotation, "" or an empty list.
void record_init(const struct schema *schema, void *record);
void field_init(const struct field *field, void *value);

// Through these, since the LIST of a record is not the type `struct any_list`.
static inline struct any_list list_load(const void *value) {
    struct any_list list;
    __builtin_memcpy(&list, value, sizeof list);
    return list;
}

static inline void list_store(void *value, struct any_list list) {
    __builtin_memcpy(value, &list, sizeof list);
}
