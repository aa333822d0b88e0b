#include <check>
#include <streamer>
#if SOLID
	#include <a3d_solid>
#else
	#include <a3d>
#endif

#define OBJECTS 50000

main() {}

public OnGameModeInit()
{
	new start = GetTickCount(), Float:z, A3D_HIT:types[1], ids[1];
	for (new i = 0; i < OBJECTS; i++)
		CreateDynamicObject(1000 + i / 25, float(i % 250 * 20 - 2500), float(i / 250 * 20 - 2000), 10.0, 0.0, 0.0, float(i));
	printf("took %d ms to create,", GetTickCount() - start);
	CheckEqual(A3D_FindGround(2480.0, 1980.0, 50.0, z), SOLID, "a ray meets the last if it is solid");
	printf("took %d ms with a ray,", GetTickCount() - start);
	// The daemon answers this once it has taken them all.
	A3D_OverlapSphere(2480.0, 1980.0, 11.0, 1.0, types, ids);
	printf("took %d ms with an overlap, which %s", GetTickCount() - start, A3D_DidQueryFail() ? ("timed out") : ("was answered"));
	CheckEqual(A3D_CountObjects(A3D_KIND_STATIC, A3D_ANY_SCRIPT), SOLID * OBJECTS, "each has its static");
	SetTimer("Ask", 100, false);
	return 1;
}

forward Ask();
public Ask()
{
	new A3D_HIT:types[1], ids[1], count = A3D_OverlapSphere(2480.0, 1980.0, 11.0, 1.0, types, ids);
	if (A3D_DidQueryFail())
		return SetTimer("Ask", 100, false);
	CheckEqual(count, SOLID, "the daemon has it too");
	DestroyAllDynamicObjects();
	CheckEqual(A3D_CountObjects(A3D_KIND_ALL, A3D_ANY_SCRIPT), 0, "and they all go");
	Finish();
	return 1;
}
