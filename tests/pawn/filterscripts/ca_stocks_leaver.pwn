// Makes an object, and leaves it to colandreas.inc to clear up.

#define FILTERSCRIPT
#include <open.mp>
#include <colandreas>

public OnFilterScriptInit()
{
	SetSVarInt("object", CA_GetObjectID(CA_CreateObject_DC(1002, 0.0, 40.0, 0.0, 0.0, 0.0, 0.0)));
	return 1;
}

public OnFilterScriptExit()
{
	SetSVarInt("exited", 1);
	return 1;
}
