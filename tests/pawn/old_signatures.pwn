// A script built before natives took an interior: it declares them as that include did.

#include <check>

native Physic:A3D_CreateObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 0.0, worldid = -1);
native Physic:A3D_CreateSphere(modelid, Float:radius, Float:x, Float:y, Float:z, Float:mass = 1.0, worldid = -1);
native Physic:A3D_CreateBox(modelid, Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1);
native Physic:A3D_CreateStaticBox(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1);
native Physic:A3D_CreateStaticCylinder(Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1);
native Physic:A3D_CreateZone(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1);
native Physic:A3D_CreateZoneSphere(Float:radius, Float:x, Float:y, Float:z, worldid = -1);
native A3D_GetWorld(Physic:physicid);
native A3D_GetInterior(Physic:physicid);

// No include ever had this one.
native Physic:CreateWithTooFew(modelid, Float:radius) = A3D_CreateSphere;

main() {}

static CheckLayers(Physic:id, const what[])
{
	Check(A3D_GetWorld(id) == 7 && A3D_GetInterior(id) == -1, what);
}

public OnGameModeInit()
{
	CheckLayers(A3D_CreateStaticBox(50.0, 50.0, 1.0, 0.0, 0.0, -0.5, .worldid = 7), "a static box");
	CheckLayers(A3D_CreateStaticCylinder(1.0, 1.0, 20.0, 0.0, 0.0, .worldid = 7), "a static cylinder");
	CheckLayers(A3D_CreateZone(1.0, 1.0, 1.0, 0.0, 20.0, 0.0, .worldid = 7), "a zone");
	CheckLayers(A3D_CreateZoneSphere(1.0, 0.0, 20.0, 0.0, 7), "a round zone");
	CheckLayers(A3D_CreateObject(1220, 3.0, 0.0, 1.0, .worldid = 7), "a model");
	CheckLayers(A3D_CreateSphere(-1, 0.5, 6.0, 0.0, 1.0, .worldid = 7), "a sphere");
	CheckLayers(A3D_CreateBox(-1, 1.0, 1.0, 1.0, 9.0, 0.0, 1.0, .worldid = 7), "a box");
	CheckEqual(CreateWithTooFew(-1, 1.0), -1, "too few arguments fail");
	return 1;
}

forward A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z);
public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	static stopped;
	Check(0.3 < z < 0.51, "it rests on the static");
	if (++stopped == 3)
		Finish();
}
