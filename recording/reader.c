#include "recording/reader.h"

#include "common/text.h"
#include "world/command.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

struct recording {
    FILE *file;
    const char *path;
    uint64_t offset;
    struct decoder *decoder;
    struct recording_start start;
    char release[64], machine[64], space[256], map_path[TEXT_BYTES_LIMIT + 1];
};

static bool is_unit(quat rotation) {
    return fabs(quat_dot(rotation, rotation) - 1) < 1e-3;
}

// A command is applied as it was stored: command_check rounds rotations again, which could change their bits.
static bool check_command(const struct command *command, struct error *error) {
    struct command copy = *command;
    if (!command_check(&copy, error))
        return false;
    bool sound = true;
    if (command->op == COMMAND_CREATE)
        sound = is_unit(command->create.rotation) && is_unit(command->create.travel_rotation) &&
                v3_length(command->create.velocity) < 2 * SPEED_LIMIT &&
                v3_length(command->create.spin) <= 2 * v3_length(copy.create.spin);
    else if (command->op == COMMAND_SET_ROTATION)
        sound = is_unit(command->set_rotation.value);
    else if (command->op == COMMAND_TRAVEL)
        sound = is_unit(command->travel.rotation);
    else if (command->op == COMMAND_TURN)
        sound = is_unit(command->turn.rotation);
    else if (command->op == COMMAND_POSE)
        sound = is_unit(command->pose.rotation);
    return sound || fail(error, "a command has an impossible rotation or speed");
}

static bool check_settings(const struct physics_settings *settings, struct error *error) {
    return (settings->rate >= 1 && settings->rate <= 10000 && settings->sync_horizon > 0 &&
            settings->sync_horizon <= 1000 && settings->contact_distance >= 0 &&
            settings->contact_distance <= 1000) ||
           fail(error, "its settings are impossible");
}

static bool decode_entry(struct recording *recording, struct recording_entry *entry, struct error *error) {
    enum decode_status status = decoder_next_record(recording->decoder, error);
    if (status == DECODE_OK)
        status = decoder_read_any(recording->decoder, entry_schema(entry->kind), &entry->record, error);
    if (status != DECODE_OK)
        return status == DECODE_BAD
                   ? false
                   : fail(error, "an entry is incomplete, or has a number that is not finite");
    if (entry->kind == ENTRY_START)
        return check_settings(&((const struct recording_start *)entry->record)->settings, error);
    if (entry->kind == ENTRY_WRITES) {
        const struct recorded_writes *writes = entry->record;
        ARRAY_EACH (command, &writes->commands)
            if (!check_command(command, error))
                return false;
    }
    return true;
}

// After a power cut, a file can end in zeros where its last blocks were never written.
static bool ends_in_zeros(FILE *file) {
    if (fseeko(file, -1, SEEK_CUR) != 0)
        return false;
    int byte;
    while ((byte = getc(file)) == 0) {
    }
    return byte == EOF;
}

static enum recording_status stop_short(const struct recording *recording, struct error *error) {
    if (!ferror(recording->file))
        return READING_CUT;
    error_set(error, "%s", strerror(errno));
    return READING_DAMAGED;
}

static enum recording_status fail_check(const struct recording *recording, struct error *error) {
    error_set(error, "an entry fails its checksum");
    return ends_in_zeros(recording->file) ? READING_CUT : READING_DAMAGED;
}

static enum recording_status read_entry(struct recording *recording, struct recording_entry *entry,
                                        struct error *error) {
    uint8_t bytes[ENTRY_HEADER_BYTES];
    struct entry_header header;
    if (fread(bytes, sizeof bytes, 1, recording->file) != 1)
        return stop_short(recording, error);
    if (!entry_header_read(bytes, &header))
        return fail_check(recording, error);
    decoder_reset(recording->decoder);
    void *payload = decoder_room(recording->decoder, header.size + 1);
    if (!payload)
        out_of_memory();
    if (fread(payload, 1, header.size, recording->file) != header.size)
        return stop_short(recording, error);
    if (entry_check(payload, header.size) != header.check)
        return header.kind == ENTRY_END ? (error_set(error, "its end fails its checksum"), READING_DAMAGED)
                                        : fail_check(recording, error);
    decoder_received(recording->decoder, header.size);
    *entry = (struct recording_entry){header.kind};
    if (entry_schema(header.kind) && !decode_entry(recording, entry, error))
        return READING_DAMAGED;
    recording->offset += sizeof bytes + header.size;
    return header.kind == ENTRY_END ? READING_END : READING_ENTRY;
}

enum recording_status recording_next(struct recording *recording, struct recording_entry *entry,
                                     struct error *error) {
    enum recording_status reading;
    do
        reading = read_entry(recording, entry, error);
    while (reading == READING_ENTRY && !entry->record);
    if (reading == READING_DAMAGED)
        error_set(error, "%s is damaged at byte %" PRIu64 ": %s", recording->path, recording->offset,
                  error->text);
    return reading;
}

static bool read_preamble(struct recording *recording, struct error *error) {
    char bytes[RECORDING_PREAMBLE_BYTES];
    size_t size = fread(bytes, 1, sizeof bytes, recording->file);
    if (ferror(recording->file))
        return fail(error, "cannot read %s: %s", recording->path, strerror(errno));
    if (size < sizeof bytes || memcmp(bytes, RECORDING_MAGIC, strlen(RECORDING_MAGIC)) != 0)
        return fail(error, "%s is %s", recording->path,
                    size == 0 ? "empty"
                    : size > 8 && memcmp(bytes, "a3d-rec\r", 8) == 0
                        ? "damaged: it was copied as text; copy it as binary"
                        : "not an a3d recording");
    uint32_t version;
    memcpy(&version, bytes + strlen(RECORDING_MAGIC), sizeof version);
    if (version == 0 || version > RECORDING_VERSION)
        return fail(error, "%s has version %u of the format, and this a3dctl reads up to version %d",
                    recording->path, version, RECORDING_VERSION);
    recording->offset = sizeof bytes;
    return true;
}

#define KEEP_TEXT(recording, member)                                                       \
    (text_copy((recording)->member, sizeof(recording)->member, (recording)->start.member), \
     (recording)->start.member = (recording)->member)

static bool read_start(struct recording *recording, struct error *error) {
    struct recording_entry entry;
    enum recording_status reading = recording_next(recording, &entry, error);
    if (reading == READING_DAMAGED)
        return false;
    if (reading != READING_ENTRY || entry.kind != ENTRY_START)
        return fail(error, "%s ends before anything was recorded", recording->path);
    recording->start = *(const struct recording_start *)entry.record;
    KEEP_TEXT(recording, release);
    KEEP_TEXT(recording, machine);
    KEEP_TEXT(recording, space);
    KEEP_TEXT(recording, map_path);
    return true;
}

struct recording *recording_open(const char *path, struct error *error) {
    struct recording *recording = allocate(1, sizeof *recording);
    recording->path = path;
    recording->decoder = decoder_create();
    if (!recording->decoder)
        out_of_memory();
    recording->file = fopen(path, "rb");
    if (!recording->file)
        error_set(error, "cannot open %s: %s", path, strerror(errno));
    else if (read_preamble(recording, error) && read_start(recording, error))
        return recording;
    recording_close(recording);
    return NULL;
}

void recording_close(struct recording *recording) {
    if (recording->file)
        fclose(recording->file);
    decoder_destroy(recording->decoder);
    free(recording);
}

const struct recording_start *recording_start_of(const struct recording *recording) {
    return &recording->start;
}

uint64_t recording_tell(const struct recording *recording) {
    return recording->offset;
}

void recording_seek(struct recording *recording, uint64_t offset) {
    recording->offset = offset;
    fseeko(recording->file, (off_t)offset, SEEK_SET);
}
