// A script that knows nothing of a3d.

#define FILTERSCRIPT
#include <open.mp>

forward PlainCreate(Float:x);
public PlainCreate(Float:x)
{
	return CreateObject(1001, x, 0.0, 0.0, 0.0, 0.0, 0.0);
}

forward PlainDestroy(objectid);
public PlainDestroy(objectid)
{
	DestroyObject(objectid);
}
