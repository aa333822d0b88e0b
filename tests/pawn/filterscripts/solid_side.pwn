// Makes objects of its own, and moves those of the gamemode.

#define FILTERSCRIPT
#include <open.mp>
#include <streamer>
#include <a3d_solid>

public OnFilterScriptInit()
{
	CreateObject(1001, 300.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CreateDynamicObject(1001, 310.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	return 1;
}

forward SideLift(STREAMER_TAG_OBJECT:objectid);
public SideLift(STREAMER_TAG_OBJECT:objectid)
{
	SetDynamicObjectPos(objectid, 320.0, 0.0, 5.0);
}

forward SideClear();
public SideClear()
{
	Streamer_DestroyAllItems(STREAMER_TYPE_OBJECT, 0);
	CreateDynamicObject(1001, 330.0, 0.0, 0.0, 0.0, 0.0, 0.0);
}

forward SideOutlive();
public SideOutlive()
{
	Streamer_AmxUnloadDestroyItems(0);
}
