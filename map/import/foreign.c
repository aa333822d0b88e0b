#include "map/import/foreign.h"

#include <string.h>

const char *foreign_file_kind(const uint8_t *start, size_t length) {
    static const char *const kinds[][2] = {
        {"VERF", "an IMG archive of fastman92 (VERF), which is not read: save it as version 2"},
        {"\x52\x2a\x4e\xa9", "an IMG archive of GTA IV, which is not read"},
        {"PK\3\4", "a ZIP archive, which is not read: unpack it"},
        {"Rar!\x1a", "a RAR archive, which is not read: unpack it"},
        {"7z\xbc\xaf", "a 7z archive, which is not read: unpack it"},
        {"\x1f\x8b\x08", "a gzip archive, which is not read: unpack it"},
        {"version https://git-lfs", "a pointer of Git LFS in place of the file: run git lfs pull"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (length >= strlen(kinds[i][0]) && memcmp(start, kinds[i][0], strlen(kinds[i][0])) == 0)
            return kinds[i][1];
    return NULL;
}
