// Attaches streamer objects on a server that has no streamer plugin.

#include <check>
#include <a3d>

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(20.0, 20.0, 2.0, 0.0, 0.0, -1.0);
	for (new i = 1; i <= 2; i++)
		A3D_AttachDynamicObject(A3D_CreateBox(-1, 0.5, 0.5, 0.5, 2.0 * i, 0.0, 1.0), i);
	return 1;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	CheckNear(z, 0.25, 0.01, "the body falls all the same");
	Finish();
	return 1;
}
