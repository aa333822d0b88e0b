// colandreas.inc before and after a3d_solid, and a filterscript's object through a restart of the gamemode.

#include <check>
#include <streamer>
#if SOLID_FIRST
	#include <a3d_solid>
	#include <colandreas>
#else
	#include <colandreas>
	#include <a3d_solid>
#endif

const GROUND = 1000, CRATE = 1002;

static before;

main() {}

static ModelAt(Float:x, Float:y)
{
	new Float:unused;
	return CA_RayCastLine(x, y, 50.0, x, y, -50.0, unused, unused, unused);
}

static CountStatics()
{
	return A3D_CountObjects(A3D_KIND_STATIC, A3D_ANY_SCRIPT);
}

public OnGameModeInit()
{
	SetModeRestartTime(0.1);
	before = _:!fexist("restarted");
	fclose(fopen("restarted", io_write));
	CheckEqual(ModelAt(0.0, 40.0), before ? CRATE : GROUND, "a filterscript has its object until the gamemode ends");
	CheckEqual(CountStatics(), before, "and nothing else is left");

	new pairs[3];
	pairs[0] = CA_CreateObject_DC(CRATE, 0.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	pairs[1] = CA_CreateDynamicObject_DC(CRATE, 5.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	pairs[2] = CA_CreateDynamicObjectEx_DC(CRATE, 10.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	CA_CreateObject_SC(CRATE, 15.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	CA_CreateDynamicObject_SC(CRATE, 20.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	CA_CreateDynamicObjectEx_SC(CRATE, 25.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	CheckEqual(CountStatics(), before + 6, "each object has one static");
	for (new i = 0; i < 6; i++)
		CheckEqual(ModelAt(5.0 * i, -40.0), CRATE, "which gives its model");
	for (new i = 0; i < sizeof (pairs); i++)
	{
		CA_SetObjectPos_DC(pairs[i], 5.0 * i, -30.0, 0.0);
		Check(ModelAt(5.0 * i, -40.0) == GROUND && ModelAt(5.0 * i, -30.0) == CRATE, "and moves with it");
	}
	CreateObject(CRATE, 0.0, -20.0, 0.0, 0.0, 0.0, 0.0);
	CheckEqual(ModelAt(0.0, -20.0), CA_OTHER_OBJECT, "a plain object is still solid");

	if (before)
		print("restart me");
	else
		Finish();
	return 1;
}

public OnGameModeExit()
{
	// When the server shuts down, a3d has stopped by now.
	if (before)
		Check(ModelAt(0.0, -30.0) == GROUND && ModelAt(5.0, -30.0) == CRATE, "the global pair has gone by the script's own exit callback");
	return 1;
}
