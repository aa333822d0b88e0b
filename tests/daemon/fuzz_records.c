#include "tests/daemon/fuzz_records.h"

#include "world/command.h"

#include <string.h>

enum { ITEMS_LIMIT = 8 };

uint8_t supply_byte(struct supply *supply) {
    if (supply->left == 0)
        return 0;
    supply->left--;
    return *supply->next++;
}

struct bytes supply_bytes(struct supply *supply) {
    size_t size = supply_byte(supply);
    struct bytes bytes = {supply->next, size < supply->left ? size : supply->left};
    supply->next += bytes.size;
    supply->left -= bytes.size;
    return bytes;
}

static void *take_memory(struct supply *supply, size_t size) {
    array_push(&supply->blocks, allocate(1, size + 1));
    return supply->blocks.items[supply->blocks.count - 1];
}

static double supply_number(struct supply *supply) {
    static const double extremes[] = {NAN,
                                      INFINITY,
                                      1e300,
                                      NUMBER_LIMIT,
                                      -NUMBER_LIMIT,
                                      COORDINATE_LIMIT,
                                      -COORDINATE_LIMIT,
                                      SIZE_LIMIT,
                                      SIZE_LOWEST,
                                      MASS_LOWEST,
                                      MASS_LIMIT,
                                      1e-300,
                                      1e-40,
                                      SPEED_LIMIT,
                                      -1e9,
                                      1000};
    uint8_t byte = supply_byte(supply);
    return byte >= 256 - COUNT_OF(extremes) ? extremes[255 - byte]
           : byte < 160                     ? byte / 8.0
                                            : (160 - byte) / 8.0;
}

static uint32_t supply_whole(struct supply *supply) {
    static const uint32_t extremes[] = {UINT32_MAX, INT32_MAX,    1u << 31, 1u << 30,
                                        1000,       (uint32_t)-2, 4096,     65536};
    uint8_t byte = supply_byte(supply);
    return byte >= 256 - COUNT_OF(extremes) ? extremes[255 - byte] : byte % 128;
}

static uint64_t supply_handle(struct supply *supply) {
    uint8_t byte = supply_byte(supply);
    return byte == 255 ? UINT64_MAX : handle_make(byte < 160 ? supply->identity : byte / 32u - 5, byte % 32);
}

static void fill_record(struct supply *supply, const struct schema *schema, void *record);

static void fill_value(struct supply *supply, const struct field *field, void *value) {
    if (field->type == VALUE_record) {
        fill_record(supply, field->record(), value);
    } else if (field->type == VALUE_command) {
        struct command *command = value;
        uint8_t op = supply_byte(supply) % (COMMAND_UNKNOWN + 4);
        command->op = op < COMMAND_UNKNOWN ? op : COMMAND_CREATE;
        fill_record(supply, command_info(command->op)->record(), &command->create);
        if (op >= COMMAND_UNKNOWN) {
            // Chance alone seldom makes a round shape whose diameters agree.
            command->create.shape.size = v3_splat(command->create.shape.size.x + 1);
            command->create.handle = supply_handle(supply);
        }
    } else if (field->type == VALUE_text) {
        static const char *const texts[] = {"", "shared", "#1", "#2", "\xff\n%s"};
        *(wire_text *)value = texts[supply_byte(supply) % COUNT_OF(texts)];
    } else if (field->type == VALUE_bytes) {
        *(struct bytes *)value = supply_bytes(supply);
    } else if (field->type == VALUE_u64) {
        *(uint64_t *)value = supply_handle(supply);
    } else if (field->type == VALUE_bool) {
        *(bool *)value = supply_byte(supply) & 1;
    } else if (field->type == VALUE_choice) {
        *(uint32_t *)value = supply_byte(supply) % (field->choice()->count + 1);
    } else if (field->type == VALUE_i32 || field->type == VALUE_u32) {
        *(uint32_t *)value = supply_whole(supply);
    } else {
        for (size_t index = 0; index < field_item_size(field) / sizeof(double); index++)
            ((double *)value)[index] = supply_number(supply);
    }
}

static void fill_field(struct supply *supply, const struct field *field, void *value) {
    if (field->form == FORM_SINGLE) {
        fill_value(supply, field, value);
        return;
    }
    size_t count = supply_byte(supply) % ITEMS_LIMIT, size = field_item_size(field);
    char *items = take_memory(supply, count * size);
    for (size_t index = 0; index < count; index++)
        fill_value(supply, field, items + index * size);
    memcpy(value, &(struct any_list){items, count}, sizeof(struct any_list));
}

// A byte before each eight fields says which of them differ from their defaults.
static void fill_record(struct supply *supply, const struct schema *schema, void *record) {
    record_init(schema, record);
    uint8_t chosen = 0;
    for (size_t index = 0; index < schema->count; index++) {
        chosen = index % 8 == 0 ? supply_byte(supply) : chosen >> 1;
        if (chosen & 1)
            fill_field(supply, &schema->fields[index], (char *)record + schema->fields[index].offset);
    }
}

void *supply_record(struct supply *supply, const struct schema *schema) {
    void *record = take_memory(supply, schema->size);
    fill_record(supply, schema, record);
    return record;
}

void supply_free(struct supply *supply) {
    ARRAY_EACH (block, &supply->blocks)
        free(*block);
    array_free(&supply->blocks);
}
