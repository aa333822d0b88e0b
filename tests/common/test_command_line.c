#include "common/command_line.h"
#include "tests/support/check.h"

#include <string.h>

TEST(negative_numbers_and_a_lone_dash_are_words) {
    struct argument argument = {(char *[]){"-5", "-.5", "-2000=a.dff", "-", "", "-o", NULL}};
    for (int i = 0; i < 5; i++)
        CHECK(argument_next(&argument) && !argument.is_option);
    CHECK(argument_next(&argument) && argument.is_option);
    CHECK(!argument_next(&argument));
}

TEST(a_value_is_attached_or_is_the_next_argument) {
    struct argument argument = {(char *[]){"--at=a=b", "--at", "--json", "--json=1", "--at", NULL}};
    CHECK(argument_next(&argument) && argument_is(&argument, "--at"));
    CHECK(!argument_is(&argument, "--a") && !argument_is(&argument, "--atom"));
    CHECK(strcmp(argument_value(&argument, true), "a=b") == 0);
    CHECK(argument_next(&argument) && strcmp(argument_value(&argument, true), "--json") == 0);
    CHECK(argument_next(&argument) && !argument_value(&argument, false));
    CHECK(argument_next(&argument) && !argument_value(&argument, true));
    CHECK(!argument_next(&argument));
}
