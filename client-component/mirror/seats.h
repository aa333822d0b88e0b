// Which vehicle each player has lately left.
#pragma once

// The player, whose id is valid, sits in that vehicle, or in none for 0.
void seats_note(int player, int vehicle, double now);

// The last vehicle that they have left, if that was after `time`; else 0.
int seats_left_since(int player, double time);
