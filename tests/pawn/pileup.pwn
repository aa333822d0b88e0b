// A script that forgets to vary a position: crates, balls, statics, zones and characters at one spot. The physics
// beside them goes on, every entry is reported, and destroying a shelf drops the sleepers on it.

#include <check>
#include <a3d>

const HEAP = 4000;
const ZONES = 10;
const WALKERS = 300;

static Physic:things[HEAP + WALKERS], Physic:shelves[200], Physic:probe, Physic:sleeper, Physic:shelf;
static entries, rounds, bool:dropped;

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, -0.5);
	for (new i; i < ZONES; i++)
		A3D_CreateZone(80.0, 80.0, 80.0, 0.0, 0.0, 0.0);
	for (new i; i < sizeof shelves; i++)
		shelves[i] = A3D_CreateStaticBox(4.0, 4.0, 0.2, 0.0, 0.0, 0.1);
	for (new i; i < HEAP; i++)
		things[i] = i % 2 ? A3D_CreateSphere(-1, 0.12, 0.0, 0.0, 1.0) : A3D_CreateBox(-1, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0);
	for (new i = HEAP; i < sizeof things; i++)
		things[i] = A3D_CreateCharacter(-1, 0.0, 0.0, 1.2);
	shelf = A3D_CreateStaticBox(2.0, 2.0, 0.2, 100.0, 0.0, 0.9);
	sleeper = A3D_CreateBox(-1, 1.0, 1.0, 1.0, 100.0, 0.0, 1.5);
	probe = A3D_CreateBox(-1, 1.0, 1.0, 1.0, 110.0, 0.0, 0.6);
	SetTimer("GatherAgain", 200, true);
	return 1;
}

forward GatherAgain();
public GatherAgain()
{
	if (dropped)
		return;
	for (new i; i < 500; i++)
		A3D_SetPosition(things[i], 0.0, 0.0, 1.0);
	if (++rounds < 3 || entries < ZONES * sizeof things || A3D_IsMoving(sleeper) || A3D_IsMoving(probe))
		return;
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(probe, x, y, z);
	CheckPoint(x, y, z, 110.0, 0.0, 0.5, 0.01, "a crate beside the heap comes to rest");
	CheckEqual(entries, ZONES * sizeof things, "each thing entered each zone once");
	for (new i; i < sizeof shelves; i++)
		A3D_DestroyObject(shelves[i]);
	for (new i; i < sizeof things; i++)
		A3D_DestroyObject(things[i]);
	A3D_DestroyObject(shelf);
	dropped = true;
}

public A3D_OnEntered(Physic:zoneid, Physic:physicid)
{
	entries++;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	if (!dropped || physicid != sleeper)
		return;
	CheckPoint(x, y, z, 100.0, 0.0, 0.5, 0.02, "the sleeper falls when its shelf goes with the heap");
	Finish();
}
