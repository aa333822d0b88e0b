#include "tests/follow/link_model.h"

#include "common/array.h"
#include "common/random.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TICK_SECONDS 0.005
#define TIMEOUT_SECONDS 10.0
#define LOWEST_RATE 96000.0 // Bits a second: network.minimum_send_bits_per_second.
#define TOLERATED_LOSS 0.02
#define HEAVY_LOSS 0.2
#define SETTLING_SECONDS 0.5 // Between two samples of the loss, beside two pings.
#define SAMPLE_SECONDS 0.25

enum {
    MTU_BYTES = 576,
    UDP_BYTES = 28,
    RESERVED_HEADER_BITS = 74, // What the server allows for a message's header when it fills a datagram.
    LONGEST_ACK_RUN = 3000,    // network.message_hole_limit
};

struct link_message {
    double queued, delivered;
    uint32_t sample; // The one that ran when it was last sent.
    uint16_t bytes;
    bool arrived, acknowledged;
};

// Message numbers, each with a time, first in and first out.
struct timed_number {
    double time;
    uint32_t number;
};

struct timed_queue {
    ARRAY(struct timed_number) all;
    size_t first;
};

// The server seeks the rate by bisection between one that was clean and one that lost too much. It judges by
// samples, in which a resend counts as a loss.
struct rate_control {
    double rate, clean_rate, lossy_rate; // The last is 0 until there is one.
    double credit;                       // Bits that may be sent; a second's worth at most.
    bool saturated;                      // The credit ran out in the last tick.
    uint32_t sample, acks, losses, clean_samples;
    double sample_start;
};

struct link_model {
    struct link_options options;
    struct random random;
    uint64_t ticks;
    double now, stall_start, stall_end;
    ARRAY(struct link_message) messages;
    struct timed_queue resends, to_client, to_server; // By when each is due, or arrives.
    struct rate_control control;
    double last_ack; // 0 while nothing has waited since.
    double ack_window_start;
    uint32_t acks_in_window;
    uint64_t datagrams;
    struct link_report report;
};

static void queue_push(struct timed_queue *queue, double time, uint32_t number) {
    if (queue->first > queue->all.count / 2) {
        queue->all.count -= queue->first;
        memmove(queue->all.items, queue->all.items + queue->first,
                queue->all.count * sizeof *queue->all.items);
        queue->first = 0;
    }
    array_push(&queue->all, (struct timed_number){time, number});
}

// The first, if its time has come; or NULL. Half a tick absorbs the rounding of sums of times.
static struct timed_number *queue_due(const struct timed_queue *queue, double now) {
    struct timed_number *first = queue->first < queue->all.count ? &queue->all.items[queue->first] : NULL;
    return first && first->time < now + TICK_SECONDS / 2 ? first : NULL;
}

// The server takes no ping for less than 30 ms.
static double assumed_ping(const struct link_model *link) {
    return fmax(link->options.ping, 0.03);
}

static void start_sample(struct link_model *link, double pause) {
    struct rate_control *control = &link->control;
    control->sample++;
    control->acks = control->losses = 0;
    control->sample_start = link->now + pause + 2 * assumed_ping(link);
}

static void lower_clean_rate(struct rate_control *control, double factor) {
    control->clean_rate = fmax(control->clean_rate * factor, LOWEST_RATE);
}

// Bounds that have met are moved apart again, so that the rate can follow a link that changes.
static void widen_bounds(struct rate_control *control, double loss) {
    if (control->lossy_rate - control->clean_rate >= LOWEST_RATE / 2)
        return;
    if (loss < TOLERATED_LOSS)
        control->lossy_rate *= loss == 0 ? 1.5 : 1.05;
    else if (loss < 2 * TOLERATED_LOSS)
        lower_clean_rate(control, 0.9);
}

static void judge_sample(struct rate_control *control) {
    double loss = control->losses ? (double)control->losses / (control->losses + control->acks) : 0;
    bool lossy = loss > TOLERATED_LOSS;
    if (!lossy && !control->saturated)
        return;
    *(lossy ? &control->lossy_rate : &control->clean_rate) = control->rate;
    control->clean_samples = loss == 0 ? (control->clean_samples + 1) % 10 : 0;
    if (loss == 0 && control->clean_samples == 0)
        control->lossy_rate = 0;
    if (loss > HEAVY_LOSS || !control->saturated)
        lower_clean_rate(control, loss > HEAVY_LOSS ? 0.5 : 0.9);
    if (control->lossy_rate != 0 && control->saturated)
        widen_bounds(control, loss);
    control->rate =
        control->lossy_rate == 0 ? 2 * control->rate : (control->clean_rate + control->lossy_rate) / 2;
}

static bool loses_datagram(struct link_model *link) {
    return (link->now >= link->stall_start && link->now < link->stall_end) ||
           random_between(&link->random, 0, 1) < link->options.loss;
}

// The next to go: a resend that is due, or else the oldest that was never sent. False if there is none.
static bool next_message(struct link_model *link, uint32_t *number) {
    const struct timed_number *due;
    while ((due = queue_due(&link->resends, link->now - TICK_SECONDS)) &&
           link->messages.items[due->number].acknowledged)
        link->resends.first++;
    *number = due ? due->number : (uint32_t)link->report.messages_sent;
    return *number < link->messages.count;
}

static void count_sending(struct link_model *link, uint32_t number, size_t bytes) {
    struct link_message *message = &link->messages.items[number];
    if (number < link->report.messages_sent) {
        link->resends.first++;
        link->report.messages_resent++;
        link->report.bytes_resent += bytes;
        link->control.losses +=
            link->now >= link->control.sample_start && message->sample == link->control.sample;
    } else {
        link->report.messages_sent++;
        link->report.waiting_for_ack++;
    }
    message->sample = link->control.sample;
    queue_push(&link->resends, link->now + 3 * assumed_ping(link), number);
}

// False if there was nothing to send.
static bool send_datagram(struct link_model *link) {
    size_t size = 0;
    bool lost = false;
    for (uint32_t number; next_message(link, &number);) {
        size_t payload = link->messages.items[number].bytes;
        if (8 * (size + payload) + RESERVED_HEADER_BITS > 8 * (MTU_BYTES - UDP_BYTES))
            break;
        if (size == 0)
            lost = loses_datagram(link);
        size_t bytes = payload + (payload < 32 ? 7 : 8); // The header holds the length in bits, compressed.
        size += bytes;
        count_sending(link, number, bytes);
        if (!lost)
            queue_push(&link->to_client, link->now + link->options.ping / 2, number);
    }
    if (size == 0)
        return false;
    link->datagrams++;
    link->report.bytes_sent += size;
    link->control.credit -= 8.0 * (double)(size + UDP_BYTES);
    return true;
}

static void run_server(struct link_model *link) {
    struct rate_control *control = &link->control;
    const double full_datagram = 8 * (MTU_BYTES + UDP_BYTES);
    control->credit = fmin(control->credit + control->rate * TICK_SECONDS, control->rate);
    while (control->credit > full_datagram && send_datagram(link)) {
    }
    bool was_saturated = control->saturated;
    control->saturated = control->credit < full_datagram;
    if (control->saturated && !was_saturated)
        start_sample(link, 0);
    if (link->now >= control->sample_start + SAMPLE_SECONDS) {
        judge_sample(control);
        start_sample(link, SETTLING_SECONDS);
    }
}

static int compare_numbers(const void *left, const void *right) {
    const struct timed_number *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

// It acknowledges all that came in this tick, repeats too, in one datagram and in order of number.
static void run_client(struct link_model *link) {
    struct timed_number *arrivals = queue_due(&link->to_client, link->now);
    size_t count = 0;
    for (; queue_due(&link->to_client, link->now); link->to_client.first++)
        link->messages.items[arrivals[count++].number].arrived = true;
    if (count == 0)
        return;
    qsort(arrivals, count, sizeof *arrivals, compare_numbers);
    if (!loses_datagram(link))
        for (size_t i = 0; i < count; i++)
            queue_push(&link->to_server, link->now + link->options.ping / 2, arrivals[i].number);
    struct link_report *report = &link->report;
    for (; report->delivered < link->messages.count && link->messages.items[report->delivered].arrived;
         report->delivered++) {
        struct link_message *message = &link->messages.items[report->delivered];
        message->delivered = link->now;
        report->worst_delay = fmax(report->worst_delay, link->now - message->queued);
    }
}

static void take_ack(struct link_model *link, uint32_t number) {
    struct link_message *message = &link->messages.items[number];
    link->acks_in_window++;
    if (!message->acknowledged) {
        message->acknowledged = true;
        link->report.waiting_for_ack--;
        link->control.acks +=
            link->now >= link->control.sample_start && message->sample == link->control.sample;
    }
    link->last_ack = link->report.waiting_for_ack ? link->now : 0;
}

// The server's second ends with the first run of numbers that comes after it is over, and includes that run.
static void take_acks(struct link_model *link) {
    struct link_report *report = &link->report;
    for (const struct timed_number *ack; (ack = queue_due(&link->to_server, link->now));) {
        uint32_t first = ack->number, count = 0;
        for (; (ack = queue_due(&link->to_server, link->now)) && ack->number == first + count;
             link->to_server.first++)
            take_ack(link, first + count++);
        report->acks_received += count - 1;
        if (link->now - link->ack_window_start > 1) {
            report->most_acks =
                link->acks_in_window > report->most_acks ? link->acks_in_window : report->most_acks;
            link->ack_window_start = link->now;
            link->acks_in_window = 0;
        }
        report->banned |= report->most_acks > link->options.acks_limit || count - 1 > LONGEST_ACK_RUN;
    }
    report->timed_out = link->last_ack != 0 && link->now - link->last_ack > TIMEOUT_SECONDS;
}

struct link_model *link_model_create(struct link_options options) {
    struct link_model *link = allocate(1, sizeof *link);
    options.ping = options.ping ? options.ping : 0.06;
    options.acks_limit = options.acks_limit ? options.acks_limit : 3000;
    *link = (struct link_model){options, {options.seed}, .control = {2 * LOWEST_RATE, LOWEST_RATE}};
    start_sample(link, SETTLING_SECONDS);
    return link;
}

void link_model_destroy(struct link_model *link) {
    array_free(&link->messages);
    array_free(&link->resends.all);
    array_free(&link->to_client.all);
    array_free(&link->to_server.all);
    free(link);
}

void link_model_advance(struct link_model *link, double time) {
    while ((double)(link->ticks + 1) * TICK_SECONDS <= time && !link->report.banned &&
           !link->report.timed_out) {
        link->now = (double)++link->ticks * TICK_SECONDS;
        take_acks(link);
        run_server(link);
        run_client(link);
    }
}

size_t link_model_send(struct link_model *link, double time, size_t bytes) {
    assert(bytes > 0 && bytes <= LINK_MESSAGE_BYTES_LIMIT);
    link_model_advance(link, time);
    array_push(&link->messages, (struct link_message){time, INFINITY, .bytes = (uint16_t)bytes});
    return link->messages.count - 1;
}

void link_model_stall(struct link_model *link, double from, double seconds) {
    link->stall_start = from;
    link->stall_end = from + seconds;
}

double link_model_delivery(const struct link_model *link, size_t number) {
    assert(number < link->messages.count);
    return link->messages.items[number].delivered;
}

struct link_report link_model_report(const struct link_model *link) {
    struct link_report report = link->report;
    report.queued = link->messages.count;
    if (report.delivered < report.queued)
        report.delay = fmax(link->now - link->messages.items[report.delivered].queued, 0);
    report.worst_delay = fmax(report.worst_delay, report.delay);
    report.send_buffer = (uint32_t)(report.queued - report.messages_sent);
    report.allowed_kbits = link->control.rate / 1000;
    if (report.bytes_sent) {
        report.loss_percent = 100.0 * (double)report.bytes_resent / (double)report.bytes_sent;
        report.wire_kbits = 8e-3 * (double)(report.bytes_sent + UDP_BYTES * link->datagrams) / link->now;
    }
    return report;
}

int link_model_stats_text(const struct link_model *link, char *text, size_t size) {
    struct link_report report = link_model_report(link);
    return snprintf(text, size,
                    "Network Active: 1\nNetwork State: 8\n"
                    "Messages in Send buffer: %" PRIu32 "\nMessages sent: %" PRIu64 "\nBytes sent: %" PRIu64
                    "\n"
                    "Acks sent: 0\nAcks in send buffer: 0\nMessages waiting for ack: %" PRIu32 "\n"
                    "Messages resent: %" PRIu64 "\nBytes resent: %" PRIu64 "\nPacketloss: %.1f%%\n"
                    "Messages received: 0\nBytes received: 0\nAcks received: %" PRIu64 "\n"
                    "Duplicate acks received: 0\nInst. KBits per second: %.1f\n"
                    "KBits per second sent: %.1f\nKBits per second received: 0.0\n",
                    report.send_buffer, report.messages_sent, report.bytes_sent, report.waiting_for_ack,
                    report.messages_resent, report.bytes_resent, report.loss_percent, report.acks_received,
                    report.allowed_kbits, link->now > 0 ? 8e-3 * (double)report.bytes_sent / link->now : 0);
}
