// Is reloaded, and then outlives the gamemode.
#define FILTERSCRIPT
#include <check>
#include <probe>

new object = INVALID_OBJECT_ID;

public OnFilterScriptInit()
{
	new earlier = GetSVarInt("serial");
	Check(Probe_Serial() > earlier && !Probe_IsLoaded(earlier), "a reloaded script has a new serial");
	SetSVarInt("serial", Probe_Serial());
	if (earlier)
		object = Probe_CreateObject(1220, 0.0, 0.0, 0.0);
}

public OnGameModeInit()
{
	if (object == INVALID_OBJECT_ID)
		return;
	new ids[1];
	Check(!IsValidObject(object) && !Probe_DestroyObject(object), "a restart takes a filterscript's object");
	CheckEqual(Probe_EntityIds(PROBE_VEHICLE, ids, 1), 0, "and the vehicles");
	Check(IsValidObject(Probe_CreateObject(1220, 0.0, 0.0, 0.0)), "objects can be made again");
	Finish();
}

public OnFilterScriptExit()
{
	if (Probe_Ticks() == -1)
		print("inert at shutdown");
}
