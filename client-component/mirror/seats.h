// Which vehicle each player has lately left, by the handle of its body: the history knows a destroyed one by
// that, and its id may be another's by now.
#pragma once

#include <stdint.h>

// The player, whose id is valid, sits in that vehicle, or in none for 0.
void seats_note(int player, uint64_t vehicle, double now);

// The last vehicle that they have left, if that was after `time`; else 0.
uint64_t seats_left_since(int player, double time);
