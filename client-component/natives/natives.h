// The natives that work on the mirror. docs/natives.md says what each does.
#pragma once

void add_object_natives(void);
void add_property_natives(void);
void add_character_natives(void);
void add_status_natives(void);

// Time that the server's thread spent on physics, for A3D_GetStats.
void status_add_seconds(double seconds);
