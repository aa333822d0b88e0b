// Its ball rests on the gamemode's shelf, and falls to its own floor when the gamemode goes.

#define FILTERSCRIPT
#include <check>
#include <a3d>

static Physic:ball, runs;

forward CountRun();
public CountRun()
{
	return ++runs;
}

public OnFilterScriptInit()
{
	A3D_CreateStaticBox(20.0, 20.0, 1.0, 0.0, 0.0, -0.5);
	ball = A3D_CreateSphere(1598, 0.5, 0.0, 0.0, 4.0);
	A3D_SetExtra(ball, 0, 42);
	return 1;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	static stops;
	CheckNear(z, stops ? 0.5 : 3.5, 0.01, "the ball rests on the shelf, and then on the floor");
	if (stops++)
		SetTimer("Conclude", 300, true);
	else
		SendRconCommand("gmx");
}

forward Conclude();
public Conclude()
{
	static bool:done;
	new object = A3D_GetObjectID(ball), Float:x, Float:y, Float:z;
	if (done || runs < 2 || IsObjectMoving(object))
		return;
	done = true;
	CheckEqual(A3D_GetExtra(ball, 0), 42, "the ball outlived the restart");
	CheckEqual(GetObjectModel(object), 1598, "it has a new object");
	GetObjectPos(object, x, y, z);
	CheckPoint(x, y, z, 0.0, 0.0, 0.5, 0.01, "which followed it");
	CallRemoteFunction("CheckMarker", "");
	Finish();
}
