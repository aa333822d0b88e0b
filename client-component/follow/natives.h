// The natives that say what shows a body, or change it.
#pragma once

void follow_add_natives(void);
