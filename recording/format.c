#include "recording/format.h"

#include "common/random.h"

#include <string.h>

enum { KIND_SHIFT = 24 };

const struct schema *entry_schema(enum entry_kind kind) {
    switch (kind) {
    case ENTRY_START:
        return recording_start_schema();
    case ENTRY_SHARDS:
        return recorded_shards_schema();
    case ENTRY_MODEL:
        return custom_model_schema();
    case ENTRY_COMPOUND:
        return compound_spec_schema();
    case ENTRY_WRITES:
        return recorded_writes_schema();
    case ENTRY_GHOSTS:
        return ghost_news_schema();
    case ENTRY_RESULTS:
        return recorded_results_schema();
    case ENTRY_STEP:
        return recorded_step_schema();
    case ENTRY_BEGUN:
    case ENTRY_END:
        return nothing_schema();
    }
    return NULL;
}

uint32_t entry_check(const void *payload, size_t size) {
    uint64_t check = mix_bits(size + 1), word;
    size_t at = 0;
    for (; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, (const uint8_t *)payload + at, sizeof word);
        check = mix_bits(check ^ word);
    }
    word = 0;
    if (at < size)
        memcpy(&word, (const uint8_t *)payload + at, size - at);
    return (uint32_t)mix_bits(check ^ word);
}

void recording_put_preamble(byte_buffer *out) {
    uint32_t version = RECORDING_VERSION;
    buffer_append(out, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    buffer_append(out, &version, sizeof version);
}

void recording_put(byte_buffer *out, enum entry_kind kind, const void *record) {
    uint32_t words[3] = {0};
    buffer_append(out, words, sizeof words);
    size_t start = out->count;
    if (!encode_record(out, entry_schema(kind), record))
        out_of_memory();
    words[0] = (uint32_t)kind << KIND_SHIFT | (uint32_t)(out->count - start);
    words[1] = entry_check(words, sizeof words[0]);
    words[2] = entry_check(out->items + start, out->count - start);
    memcpy(out->items + start - sizeof words, words, sizeof words);
}

bool entry_header_read(const uint8_t bytes[ENTRY_HEADER_BYTES], struct entry_header *header) {
    uint32_t words[3];
    memcpy(words, bytes, sizeof words);
    *header = (struct entry_header){words[0] >> KIND_SHIFT, words[0] & ((1u << KIND_SHIFT) - 1), words[2]};
    return words[1] == entry_check(words, sizeof words[0]);
}

#if defined(__x86_64__)
#define INSTRUCTION_SET "x86-64"
#elif defined(__i386__)
#define INSTRUCTION_SET "x86"
#elif defined(__aarch64__)
#define INSTRUCTION_SET "arm64"
#else
#define INSTRUCTION_SET "other"
#endif

const char *recording_machine(void) {
#ifdef _WIN32
    return INSTRUCTION_SET " Windows";
#else
    return INSTRUCTION_SET " Linux";
#endif
}
