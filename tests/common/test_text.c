#include "common/text.h"
#include "tests/support/check.h"

TEST(escaped_text_cannot_steer_a_terminal) {
    char out[64];
    CHECK_TEXT(text_escape(out, sizeof out, "a\n\x1b[2J\xc2\x9b"), "a\\x0a\\x1b[2J\\xc2\\x9b");
    CHECK_TEXT(text_escape(out, sizeof out, "S\xc3\xa3o \xff\xc0\x80"), "S\xc3\xa3o \\xff\\xc0\\x80");
    CHECK_TEXT(text_escape(out, 3, "S\xc3\xa3o"), "S");
}
