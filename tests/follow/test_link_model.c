// The model against what two of open.mp 1.5.8's own reliability layers did over a simulated link with 60 ms
// of ping, in 20 runs of 30 s for each row.
#include "common/array.h"
#include "tests/follow/link_model.h"
#include "tests/support/check.h"

#include <stdio.h>

enum { RUNS = 20, SECONDS = 30 };

struct stream {
    double rate, stops; // RPCs a second, and the share of them that are stops.
    double loss, stall;
};

// The stalls of the 20 runs start at even steps through one second.
static struct link_report run(struct stream stream, int number) {
    struct link_model *link =
        link_model_create((struct link_options){.loss = stream.loss, .seed = (uint64_t)number});
    link_model_stall(link, 10 + (double)number / RUNS, stream.stall);
    for (int i = 0; i < stream.rate * SECONDS; i++) {
        bool is_stop = floor((i + 1) * stream.stops) > floor(i * stream.stops);
        link_model_send(link, i / stream.rate, is_stop ? LINK_STOP_BYTES : LINK_MOVE_BYTES);
    }
    struct link_report report = link_model_report(link);
    link_model_destroy(link);
    return report;
}

// Two rows are on the edge, where the model counts a few percent fewer acknowledgements than the real layers.
// The share of stops in the rows of 1,900 and 1,400 was not noted, so it is chosen here.
TEST(the_real_bans_lie_between_those_at_the_limit_and_at_the_safe_limit) {
    static const struct {
        struct stream stream;
        int bans;
    } rows[] = {{{1900, 0.5, 0, 0.5}, 11}, {{1900, 0.5, 0, 1}, 20}, {{1400, 0, 0, 1}, 7},
                {{1000, 0.5, 0, 1}, 0},    {{1000, 0.5, 0, 2}, 0},  {{1000, 0.5, 0, 3}, 0},
                {{950, 0, 0, 2}, 1},       {{500, 0.5, 0, 5}, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        int at_limit = 0, at_safe_limit = 0;
        for (int number = 0; number < RUNS; number++) {
            struct link_report report = run(rows[i].stream, number);
            at_limit += report.banned;
            at_safe_limit += report.most_acks > LINK_SAFE_ACKS;
        }
        printf("# %g a second, stalled for %g s: %d banned, %d above the safe limit; really %d\n",
               rows[i].stream.rate, rows[i].stream.stall, at_limit, at_safe_limit, rows[i].bans);
        CHECK(at_limit <= rows[i].bans + 1 && rows[i].bans <= at_safe_limit + 1);
    }
}

// The worst of 20 random runs varies much, so it need only be within a factor of 2.5.
TEST(loss_delays_the_channel_as_on_the_real_link) {
    static const struct {
        struct stream stream;
        double worst_delay, kbits;
    } rows[] = {{{950}, 0.35, 454},       {{950, 0, 0.01}, 3, 457},      {{950, 0, 0.02}, 8},
                {{950, 0, 0.03}, 13},     {{665, 0.28, 0.01}, 1.0, 265}, {{665, 0.28, 0.02}, 2.5},
                {{665, 0.28, 0.03}, 6.0}, {{300, 0, 0.02}, 0.8, 169},    {{200, 0, 0.02}, 0.65, 120},
                {{110, 0, 0.03}, 0.6, 77}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        double worst = 0, kbits = 0;
        for (int number = 0; number < RUNS; number++) {
            struct link_report report = run(rows[i].stream, number);
            worst = fmax(worst, report.worst_delay);
            kbits += report.wire_kbits / RUNS;
        }
        printf("# %g a second, %g%% lost: %.2f s at worst, %.0f kbit/s; really %g s\n", rows[i].stream.rate,
               100 * rows[i].stream.loss, worst, kbits, rows[i].worst_delay);
        CHECK_NEAR(log(worst / rows[i].worst_delay), 0, rows[i].stream.loss ? log(2.5) : 0.05);
        if (rows[i].kbits)
            CHECK_NEAR(kbits / rows[i].kbits, 1, 0.05);
    }
}

TEST(a_lost_message_holds_back_the_next_and_shows_in_the_counters) {
    struct link_model *link = link_model_create((struct link_options){0});
    link_model_stall(link, 1, 0.1);
    size_t lost = link_model_send(link, 1.001, LINK_MOVE_BYTES),
           next = link_model_send(link, 1.121, LINK_STOP_BYTES);
    link_model_advance(link, 1.171);
    CHECK(isinf(link_model_delivery(link, next)));
    CHECK_INT(link_model_report(link).waiting_for_ack, 2);
    CHECK_NEAR(link_model_report(link).delay, 0.17, 0.005);
    link_model_advance(link, 2);
    // It is sent again after three pings, and travels for half of one. Ticks add up to 10 ms.
    CHECK_NEAR(link_model_delivery(link, lost), 1.001 + 3.5 * 0.06 + 0.005, 0.006);
    CHECK_NEAR(link_model_delivery(link, next), link_model_delivery(link, lost), 0);
    char text[512];
    link_model_stats_text(link, text, sizeof text);
    CHECK_CONTAINS(text, "Messages waiting for ack: 0\nMessages resent: 1\nBytes resent: 54\n");
    // After a lossy sample, the rate is halfway between the first 192 kbit/s and the lowest 96.
    CHECK_CONTAINS(text, "Inst. KBits per second: 144.0\n");
    link_model_destroy(link);
}

TEST(a_link_that_is_silent_for_ten_seconds_ends) {
    CHECK(!run((struct stream){100, .stall = 9}, 0).timed_out);
    CHECK(run((struct stream){100, .stall = 11}, 0).timed_out);
}
