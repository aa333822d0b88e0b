#include "protocol/rows.h"

#include <assert.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "rows are copied as they lie in memory");

static size_t float_count(const struct field *field) {
    return field->type == VALUE_quat ? 4 : field->type == VALUE_vec3 ? 3 : field->type == VALUE_f64;
}

static size_t packed_size(const struct field *field) {
    assert(field->form == FORM_SINGLE && (field->type <= VALUE_quat || field->type == VALUE_choice));
    size_t floats = float_count(field);
    return floats ? floats * sizeof(float) : field_item_size(field);
}

size_t row_size(const struct schema *schema) {
    size_t size = 0;
    for (size_t i = 0; i < schema->count; i++)
        size += packed_size(&schema->fields[i]);
    return size;
}

// Both directions go a column at a time, so that the schema is consulted once for each field.
static void copy_column(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride, size_t size,
                        size_t count) {
    for (size_t i = 0; i < count; i++, to += to_stride, from += from_stride) {
        if (size == sizeof(uint64_t))
            memcpy(to, from, sizeof(uint64_t));
        else if (size == sizeof(uint32_t))
            memcpy(to, from, sizeof(uint32_t));
        else
            *to = *from != 0;
    }
}

static void narrow_column(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                          size_t floats, size_t count) {
    for (size_t i = 0; i < count; i++, to += to_stride, from += from_stride) {
        for (size_t k = 0; k < floats; k++) {
            double wide;
            memcpy(&wide, from + k * sizeof wide, sizeof wide);
            float narrow = (float)wide;
            memcpy(to + k * sizeof narrow, &narrow, sizeof narrow);
        }
    }
}

static bool widen_column(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                         size_t floats, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++, to += to_stride, from += from_stride) {
        for (size_t k = 0; k < floats; k++) {
            float narrow;
            memcpy(&narrow, from + k * sizeof narrow, sizeof narrow);
            double wide = narrow;
            finite &= fabs(wide) <= NUMBER_LIMIT;
            memcpy(to + k * sizeof wide, &wide, sizeof wide);
        }
    }
    return finite;
}

void rows_pack(const struct schema *schema, const void *records, size_t count, uint8_t *out) {
    size_t stride = row_size(schema);
    for (size_t i = 0; i < schema->count && count > 0; i++) {
        const struct field *field = &schema->fields[i];
        const uint8_t *from = (const uint8_t *)records + field->offset;
        if (float_count(field))
            narrow_column(out, stride, from, schema->size, float_count(field), count);
        else
            copy_column(out, stride, from, schema->size, packed_size(field), count);
        out += packed_size(field);
    }
}

bool rows_unpack(const struct schema *schema, const uint8_t *rows, size_t stride, size_t count,
                 void *records) {
    bool finite = true;
    size_t at = 0;
    for (size_t i = 0; i < schema->count && count > 0; i++) {
        const struct field *field = &schema->fields[i];
        uint8_t *to = (uint8_t *)records + field->offset;
        size_t size = packed_size(field);
        if (at + size > stride)
            for (size_t row = 0; row < count; row++)
                field_init(field, to + row * schema->size);
        else if (float_count(field))
            finite &= widen_column(to, schema->size, rows + at, stride, float_count(field), count);
        else
            copy_column(to, schema->size, rows + at, stride, size, count);
        at += size;
    }
    return finite;
}
