#include "common/text.h"
#include "tests/support/check.h"

TEST(escaped_text_cannot_steer_a_terminal) {
    char out[64];
    CHECK_TEXT(text_escape(out, sizeof out, "a\n\x1b[2J\xc2\x9b"), "a\\x0a\\x1b[2J\\xc2\\x9b");
    CHECK_TEXT(text_escape(out, sizeof out, "S\xc3\xa3o \xff\xc0\x80"), "S\xc3\xa3o \\xff\\xc0\\x80");
    CHECK_TEXT(text_escape(out, 3, "S\xc3\xa3o"), "S");
}

TEST(invisible_characters_are_escaped_and_their_neighbours_are_not) {
    char out[128];
    // A right-to-left override and its end, a line separator, a zero-width space and a tag.
    CHECK_TEXT(
        text_escape(out, sizeof out, "a\xe2\x80\xae\xe2\x80\xac \xe2\x80\xa8 \xe2\x80\x8b \xf3\xa0\x81\x81"),
        "a\\xe2\\x80\\xae\\xe2\\x80\\xac \\xe2\\x80\\xa8 \\xe2\\x80\\x8b \\xf3\\xa0\\x81\\x81");
    // Hebrew, Arabic, a hyphen, a hyphenation point and a football.
    const char *visible = "\u05d0\u0639\u2010\u2027\u26bd";
    CHECK_TEXT(text_escape(out, sizeof out, visible), visible);
}
