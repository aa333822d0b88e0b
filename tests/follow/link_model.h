// A player's link, in simulated time: reliable ordered messages from an open.mp server with its default
// settings to one client. It has the server's datagrams, resends and control of the rate, and the ban for too
// many acknowledgements. The same calls give the same results. Times are seconds from the connection's start.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The RPCs of a move and of a stop.
enum { LINK_MOVE_BYTES = 46, LINK_STOP_BYTES = 6, LINK_MESSAGE_BYTES_LIMIT = 512 };

// The real link bans in some runs in which the model's `most_acks` stays a few percent below the default
// limit. To say that nobody is banned, hold it to this.
enum { LINK_SAFE_ACKS = 2750 };

struct link_options {
    double ping;         // The round trip; 0 for 0.06.
    double loss;         // The share of datagrams that are lost, each way.
    uint32_t acks_limit; // 0 for 3000.
    uint64_t seed;
};

struct link_model *link_model_create(struct link_options options);
void link_model_destroy(struct link_model *link);

// Runs the link up to that time, in ticks of 5 ms.
void link_model_advance(struct link_model *link, double time);

// Advances, and queues a message. Returns its number, counting from 0.
size_t link_model_send(struct link_model *link, double time, size_t bytes);

// Every datagram that is sent in that span is lost, both ways. It takes the place of any earlier stall.
void link_model_stall(struct link_model *link, double from, double seconds);

// When the client's game got that message; INFINITY if it has not yet.
double link_model_delivery(const struct link_model *link, size_t number);

struct link_report {
    size_t queued, delivered; // Messages arrive in order, so those numbered below `delivered` have.

    // From queueing to delivery. Chat and all else on the ordered channel wait as long.
    double delay;       // So far, of the oldest message that is on its way; or 0.
    double worst_delay; // Of any message, that one included.

    uint32_t most_acks; // In one of the seconds that the server tests against its limit.
    bool banned;        // This and the next end the link: nothing more is delivered.
    bool timed_out;     // No acknowledgement came for 10 s.

    // The counters of Player_GetNetworkStats.
    uint32_t send_buffer, waiting_for_ack;
    uint64_t messages_sent, bytes_sent; // The bytes include resends, but not the headers of IP and UDP.
    uint64_t messages_resent, bytes_resent;
    uint64_t acks_received; // As on the server, each run of numbers counts one short.
    double loss_percent;    // Bytes resent for 100 sent.
    double allowed_kbits;   // "Inst. KBits per second".

    double wire_kbits; // The mean since the start, with all headers.
};

struct link_report link_model_report(const struct link_model *link);

// The text of Player_GetNetworkStats, as snprintf writes it. What the model lacks is 0.
int link_model_stats_text(const struct link_model *link, char *text, size_t size);
