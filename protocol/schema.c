#include "protocol/schema.h"

#include "common/array.h"

#include <assert.h>
#include <string.h>

// Each schema is built inside a function, where `self` can name its struct. Arrays end in an empty entry,
// because a record may have no fields.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ENTRY(member, about, ...) \
    {.name = #member, .doc = about, .offset = offsetof(self, member), __VA_ARGS__},
#define FIELD(of, name, doc) ENTRY(name, doc, .type = VALUE_##of, .type_name = #of)
#define FIELD_OR(of, name, value, doc) \
    ENTRY(name, doc, .type = VALUE_##of, .type_name = #of, .fallback = value)
#define PICK(of, name, doc) ENTRY(name, doc, .type = VALUE_choice, .choice = of##_choice)
#define PART(of, name, doc) ENTRY(name, doc, .type = VALUE_record, .record = of##_schema)
#define VALUES(of, name, most, doc) \
    ENTRY(name, doc, .type = VALUE_##of, .type_name = #of, .form = FORM_LIST, .limit = most)
#define PARTS(of, name, most, doc) \
    ENTRY(name, doc, .type = VALUE_record, .record = of##_schema, .form = FORM_LIST, .limit = most)
#define ROWS(of, name, most, doc) \
    ENTRY(name, doc, .type = VALUE_record, .record = of##_schema, .form = FORM_ROWS, .limit = most)
#define COMMANDS(name, most, doc) ENTRY(name, doc, .type = VALUE_command, .form = FORM_LIST, .limit = most)
#define RECORD(name, doc, ...)                                                                        \
    const struct schema *name##_schema(void) {                                                        \
        typedef struct name self;                                                                     \
        static const struct field fields[] = {__VA_ARGS__{0}};                                        \
        static const struct schema schema = {#name, doc, sizeof(self), fields, COUNT_OF(fields) - 1}; \
        return &schema;                                                                               \
    }
#define OPTION(constant, label) #label,
#define CHOICE(name, doc, ...)                                                               \
    const struct choice *name##_choice(void) {                                               \
        static_assert(sizeof(enum name) == sizeof(uint32_t), "a choice is read as 32 bits"); \
        static const char *const labels[] = {__VA_ARGS__};                                   \
        static const struct choice choice = {#name, doc, labels, COUNT_OF(labels)};          \
        return &choice;                                                                      \
    }
#define COMMAND(...)
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
// NOLINTEND(bugprone-macro-parentheses)

static const struct command_info commands[] = {
#define CHOICE(...)
#define RECORD(...)
#define COMMAND(constant, name, record, doc) {#name, doc, record##_schema},
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
};

static const struct method_info methods[] = {
#define CHOICE(...)
#define RECORD(...)
#define COMMAND(...)
#define REQUEST(constant, name, role, params, result, doc) \
    {#name, doc, role, params##_schema, result##_schema},
#define NOTICE(constant, name, role, params, doc) {#name, doc, role, params##_schema, NULL},
#include "protocol/table.def"
};

const struct command_info *command_info(enum command_op op) {
    assert(op < COMMAND_UNKNOWN);
    return &commands[op];
}

const struct method_info *method_info(enum method method) {
    assert(method < METHOD_UNKNOWN);
    return &methods[method];
}

enum method method_find(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (length > 0 && methods[i].name[0] == name[0] && strlen(methods[i].name) == length &&
            memcmp(methods[i].name, name, length) == 0)
            return (enum method)i;
    return METHOD_UNKNOWN;
}

const char *choice_label(const struct choice *choice, uint32_t value) {
    return value < choice->count ? choice->labels[value] : "unknown";
}

size_t field_item_size(const struct field *field) {
    static const size_t sizes[] = {
        [VALUE_bool] = sizeof(bool),
        [VALUE_i32] = sizeof(int32_t),
        [VALUE_u32] = sizeof(uint32_t),
        [VALUE_u64] = sizeof(uint64_t),
        [VALUE_f64] = sizeof(double),
        [VALUE_vec3] = sizeof(vec3),
        [VALUE_quat] = sizeof(quat),
        [VALUE_text] = sizeof(wire_text),
        [VALUE_bytes] = sizeof(struct bytes),
        [VALUE_choice] = sizeof(uint32_t),
        [VALUE_command] = sizeof(struct command),
    };
    return field->type == VALUE_record ? field->record()->size : sizes[field->type];
}

double number_load(enum value_type type, const void *value) {
    switch (type) {
    case VALUE_bool:
        return *(const bool *)value;
    case VALUE_i32:
        return *(const int32_t *)value;
    case VALUE_u64:
        return (double)*(const uint64_t *)value;
    case VALUE_f64:
        return *(const double *)value;
    default:
        assert(type == VALUE_u32 || type == VALUE_choice);
        return *(const uint32_t *)value;
    }
}

void number_store(enum value_type type, void *value, double number) {
    switch (type) {
    case VALUE_bool:
        *(bool *)value = number != 0;
        break;
    case VALUE_i32:
        *(int32_t *)value = (int32_t)number;
        break;
    case VALUE_u64:
        *(uint64_t *)value = (uint64_t)number;
        break;
    case VALUE_f64:
        *(double *)value = number;
        break;
    default:
        assert(type == VALUE_u32 || type == VALUE_choice);
        *(uint32_t *)value = (uint32_t)number;
    }
}

void field_init(const struct field *field, void *value) {
    if (field->form != FORM_SINGLE)
        memset(value, 0, sizeof(struct any_list));
    else if (field->type == VALUE_record)
        record_init(field->record(), value);
    else if (field->type == VALUE_quat)
        *(quat *)value = quat_identity();
    else if (field->type == VALUE_text)
        *(wire_text *)value = "";
    else if (field->fallback != 0)
        number_store(field->type, value, field->fallback);
    else
        memset(value, 0, field_item_size(field));
}

void record_init(const struct schema *schema, void *record) {
    memset(record, 0, schema->size);
    for (size_t i = 0; i < schema->count; i++)
        field_init(&schema->fields[i], (char *)record + schema->fields[i].offset);
}
