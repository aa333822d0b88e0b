// Replays the inputs in samples/fuzz. TARGET.seed is a sound file to start a fuzzer from, and any other
// TARGET.NAME is one that once broke the parser.
#include "map/bake/files.h"
#include "tests/map/fuzz_targets.h"
#include "tests/support/check.h"

#include <string.h>

TEST(fuzz_seeds_are_taken_and_finds_stay_harmless) {
    char *folder = path_join(getenv("A3D_SOURCE"), "tests/map/samples/fuzz");
    struct names names;
    struct error error;
    CHECK(folder_list(folder, &names, &error) && names.list.count >= 13);
    ARRAY_EACH (name, &names.list) {
        check_context("%s", *name);
        char *path = path_join(folder, *name), *target = text_format("%.*s", (int)strcspn(*name, "."), *name);
        struct file_bytes bytes;
        CHECK(file_read(path, &bytes, &error));
        CHECK(fuzz_one(target, bytes.data, bytes.size) || !ends_with_folded(*name, ".seed"));
        free(bytes.data);
        free(target);
        free(path);
    }
    names_free(&names);
    free(folder);
}
