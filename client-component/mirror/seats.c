#include "client-component/mirror/seats.h"

#include "client-component/omp/server.h"

static struct seat {
    uint64_t vehicle, former;
    double left_at;
} seats[SERVER_MAX_PLAYERS];

void seats_note(int player, uint64_t vehicle, double now) {
    struct seat *seat = &seats[player];
    if (seat->vehicle && seat->vehicle != vehicle) {
        seat->former = seat->vehicle;
        seat->left_at = now;
    }
    seat->vehicle = vehicle;
}

uint64_t seats_left_since(int player, double time) {
    return seats[player].left_at > time ? seats[player].former : 0;
}
