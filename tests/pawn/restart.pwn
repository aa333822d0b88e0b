// A gamemode that is restarted under a filterscript. See filterscripts/restart.pwn.

#include <check>
#include <a3d>

static marker;

main() {}

public OnGameModeInit()
{
	SetModeRestartTime(0.1);
	marker = CreateObject(1337, 50.0, 50.0, 50.0, 0.0, 0.0, 0.0);
	if (CallRemoteFunction("CountRun", "") == 1)
		A3D_CreateStaticBox(4.0, 4.0, 1.0, 0.0, 0.0, 2.5);
	return 1;
}

forward CheckMarker();
public CheckMarker()
{
	new Float:x, Float:y, Float:z;
	GetObjectPos(marker, x, y, z);
	CheckPoint(x, y, z, 50.0, 50.0, 50.0, 0.0, "the gamemode's own object was left alone");
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	Check(false, "the gamemode hears nothing of the filterscript's ball");
}
