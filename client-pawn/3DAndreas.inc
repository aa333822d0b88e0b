// For scripts that were written for 3DAndreas. docs/scripting/from-3dandreas.md says what differs.

#if defined _INC_3DANDREAS
	#endinput
#endif
#define _INC_3DANDREAS

#include <a3d>
