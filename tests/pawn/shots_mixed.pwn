// Shots in the past among the other features: a carried body, a compound, a spinning static, a solid object and a reload.

#include <check>
#include <a3d_solid>

static shooter, porter, Physic:crate, Physic:dumbbell, Physic:blade, wall, step;
static Float:x, Float:y, Float:z, A3D_HIT:type, hitid;

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 2.0, 0.0, 0.0, -1.0);
	crate = A3D_CreateBox(-1, 1.0, 1.0, 1.0, 0.0, 20.0, 0.5);
	new Compound:parts = A3D_CreateCompound();
	A3D_AddSpherePart(parts, 0.5, -1.0, 0.0, 0.0);
	A3D_AddSpherePart(parts, 0.5, 1.0, 0.0, 0.0);
	dumbbell = A3D_CreateStaticCompound(parts, 30.0, 0.0, 5.0);
	A3D_DestroyCompound(parts);
	blade = A3D_CreateStaticBox(6.0, 0.2, 1.0, 60.0, 0.0, 5.0);
	wall = CreateObject(1001, 100.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	SetTimer("Next", 200, false);
	return 1;
}

static bool:ShootDown(Float:atX, Float:atY, ago)
{
	return A3D_TraceShot(shooter, atX, atY, 50.0, atX, atY, 0.2, x, y, z, type, hitid, .ago = ago);
}

static Arrive(const name[], Float:atX, Float:atY)
{
	new npc = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, atX, atY, 1.0);
	NPC_SetFacingAngle(npc, 0.0);
	return npc;
}

forward Next();
public Next()
{
	switch (step++)
	{
		case 0:
		{
			shooter = Arrive("Shooter", 0.0, -20.0);
			porter = Arrive("Porter", 0.0, 0.0);
		}
		case 1: Check(A3D_AttachToPlayer(crate, porter, 0.0, 1.0, 0.0), "the porter picks the crate up");
		case 2: Check(ShootDown(0.0, 1.0, 0) && hitid == _:crate, "the history starts while it is carried");
		case 4:
		{
			NPC_SetPos(porter, 10.0, 0.0, 1.0);
			A3D_DestroyObject(dumbbell);
			A3D_SpinObject(blade, 0.0, 0.0, 120.0);
			DestroyObject(wall);
		}
		case 5:
		{
			Check(ShootDown(10.0, 1.0, 0) && hitid == _:crate, "a carried body is where its porter is");
			Check(ShootDown(0.0, 1.0, 900) && hitid == _:crate && !ShootDown(10.0, 1.0, 900), "and was where they were");
			Check(ShootDown(31.0, 0.0, 900) && !ShootDown(30.0, 0.0, 900) && !ShootDown(31.0, 0.0, 0), "a compound that has gone had its parts");
			Check(ShootDown(62.5, 0.0, 900) && !ShootDown(62.5, 0.0, 0), "a spinning static stood still before");
			Check(ShootDown(100.0, 0.0, 900) && !ShootDown(100.0, 0.0, 0), "a script's object was solid until it went");
			new between;
			for (new ago = 0; ago < 900; ago++)
				between += _:A3D_TraceShot(shooter, 1.0, 1.0, 1.0, 9.0, 1.0, 1.0, x, y, z, .ago = ago);
			CheckEqual(between, 0, "a carried body was never on the way of its porter's teleport");

			Check(A3D_AttachToPlayer(crate, porter, 0.0, 0.0, -1.5), "the porter holds the crate under their feet");
			NPC_SetPos(porter, 10.0, 0.0, 30.0);
			Check(A3D_AttachToPlayer(A3D_CreateBox(-1, 1.0, 1.0, 1.0, 0.0, 0.0, 9.0), shooter, 0.0, 1.0, 0.0), "the shooter holds another");
		}
		case 6:
		{
			Check(!A3D_IsPlayerStanding(porter), "nobody stands on what they carry");
			Check(!A3D_TraceShot(shooter, 0.0, -20.0, 1.0, 0.0, -10.0, 1.0, x, y, z, .ago = 0), "nor shoots it");
			Check(A3D_TraceShot(porter, 0.0, -20.0, 1.0, 0.0, -10.0, 1.0, x, y, z, .ago = 0), "though others do");
			new File:file = fopen("3dandreas/models.json", io_write);
			fwrite(file, "{}");
			fclose(file);
			A3D_Reload();
			return;
		}
		case 8:
		{
			Check(ShootDown(10.0, 0.0, 500) && !A3D_DidShotLackHistory(), "and starts again by itself");
			Finish();
			return;
		}
	}
	SetTimer("Next", 400, false);
}

public A3D_OnReloaded(bool:success)
{
	ShootDown(10.0, 0.0, 900);
	Check(success && !A3D_DidQueryFail() && A3D_DidShotLackHistory(), "a reload cuts the history short, and says so");
	SetTimer("Next", 400, false);
}
