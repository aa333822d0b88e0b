// Compound and hollow bodies. a3d.inc includes this file, and docs/scripting/shapes.md describes it.

#if defined _INC_A3D_SHAPES
	#endinput
#endif
#define _INC_A3D_SHAPES

#define INVALID_COMPOUND_ID (Compound:-1)

enum A3D_HOLLOW
{
	A3D_HOLLOW_IMPOSSIBLE = -1,
	A3D_HOLLOW_PENDING,
	A3D_HOLLOW_READY
}

native Compound:A3D_CreateCompound();
native bool:A3D_DestroyCompound(Compound:compoundid);
native bool:A3D_IsValidCompound(Compound:compoundid);

native bool:A3D_AddBoxPart(Compound:compoundid, Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:density = 1.0);
native bool:A3D_AddSpherePart(Compound:compoundid, Float:radius, Float:x, Float:y, Float:z, Float:density = 1.0);
native bool:A3D_AddCylinderPart(Compound:compoundid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:density = 1.0);
native bool:A3D_AddCapsulePart(Compound:compoundid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:density = 1.0);

native Physic:A3D_CreateCompoundObject(modelid, Compound:compoundid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateStaticCompound(Compound:compoundid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);

native Physic:A3D_CreateHollowObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 0.0, worldid = -1, interiorid = -1);
native A3D_HOLLOW:A3D_PrepareHollowModel(modelid);
