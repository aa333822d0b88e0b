#include "daemon/engine/joint/sparse.h"

#include "daemon/engine/joint/mat3.h"

void sparse_factor(const struct sparse *matrix) {
    const uint32_t *starts = matrix->starts, *rows = matrix->rows;
    mat3 *blocks = matrix->blocks;
    for (uint32_t rank = 0; rank < matrix->count; rank++) {
        uint32_t diagonal = starts[rank], end = starts[rank + 1];
        const mat3 inverse = blocks[diagonal] = definite_inverse(&blocks[diagonal], matrix->least[rank]);
        for (uint32_t slot = diagonal + 1; slot < end; slot++) {
            const mat3 lower = mat3_product(&blocks[slot], &inverse);
            // That row's own column holds every later row of this one.
            for (uint32_t later = slot, target = starts[rows[slot]]; later < end; later++) {
                while (rows[target] != rows[later])
                    target++;
                mat3 change = mat3_product_transposed(&blocks[later], &lower), *block = &blocks[target];
                *block = (mat3){v3_sub(block->x, change.x), v3_sub(block->y, change.y),
                                v3_sub(block->z, change.z)};
            }
            blocks[slot] = lower;
        }
    }
}

void sparse_solve(const struct sparse *matrix) {
    const uint32_t *starts = matrix->starts, *rows = matrix->rows;
    const mat3 *blocks = matrix->blocks;
    vec3 *values = matrix->values;
    for (uint32_t rank = 0; rank < matrix->count; rank++) {
        vec3 value = values[rank];
        for (uint32_t slot = starts[rank] + 1; slot < starts[rank + 1]; slot++)
            values[rows[slot]] = v3_sub(values[rows[slot]], mat3_mul(&blocks[slot], value));
        values[rank] = mat3_mul(&blocks[starts[rank]], value);
    }
    for (uint32_t rank = matrix->count; rank-- > 0;) {
        vec3 value = values[rank];
        for (uint32_t slot = starts[rank] + 1; slot < starts[rank + 1]; slot++)
            value = v3_sub(value, mat3_mul_transposed(&blocks[slot], values[rows[slot]]));
        values[rank] = value;
    }
}
