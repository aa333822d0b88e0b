// Too many global objects, and scripts that do awkward things with player objects.

#include <check>
#include <a3d>

static viewer, leaver, Physic:crates[1300], Physic:barrel, Physic:doomed, Physic:robbed, robberies, shots;

main() {}

static Arrive(const name[], Float:x)
{
	new npc = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, x, 0.0, 11.0);
	return npc;
}

static Physic:Nearby(modelid, Float:x, Float:y)
{
	new Physic:body = A3D_CreateBox(modelid, 0.6, 0.6, 1.0, x, y, 10.5);
	A3D_SetShowMode(body, A3D_SHOW_NEARBY);
	return body;
}

public OnGameModeInit()
{
	new Physic:ground = A3D_CreateStaticBox(4000.0, 400.0, 2.0, 0.0, 0.0, 9.0);
	Check(!A3D_SetShowMode(ground, A3D_SHOW_NEARBY), "a static has no mode");
	barrel = Nearby(1225, 0.0, 5.0);
	doomed = Nearby(1271, 0.0, -5.0);
	robbed = Nearby(1271, 0.0, -8.0);
	Nearby(1271, -1500.0, 5.0);
	Check(!A3D_SetShowMode(barrel, A3D_SHOW:7) && !A3D_SetShowMode(INVALID_PHYSIC_ID, A3D_SHOW_NONE), "nor has nonsense");
	for (new i = 0; i < sizeof crates; i++)
		crates[i] = A3D_CreateBox(1271, 0.5, 0.5, 0.5, 1300.0 - i, 20.0, 10.25);
	SetTimer("Play", 300, true);
	return 1;
}

public A3D_OnStreamIn(Physic:physicid, playerid, objectid)
{
	if (playerid == leaver)
	{
		NPC_Destroy(leaver);
		leaver = INVALID_PLAYER_ID;
	}
	else if (physicid == doomed)
	{
		A3D_DestroyObject(doomed);
		doomed = INVALID_PHYSIC_ID;
	}
	else if (physicid == robbed && robberies++ == 0)
		DestroyPlayerObject(playerid, objectid);
	else if (physicid == barrel)
		SetPlayerObjectMaterial(playerid, objectid, 0, -1, "none", "none", 0xFF00FF00);
}

public OnPlayerWeaponShot(playerid, WEAPON:weaponid, BULLET_HIT_TYPE:hittype, hitid, Float:fX, Float:fY, Float:fZ)
{
	shots += _:(hittype == BULLET_HIT_TYPE_PLAYER_OBJECT);
	return 0;
}

forward Play();
public Play()
{
	static act, waits, object;
	switch (act)
	{
		case 0:
		{
			viewer = Arrive("Viewer", 0.0);
			leaver = Arrive("Leaver", -1500.0);
		}
		case 1:
		{
			new shown;
			for (new i = sizeof crates - 100; i < sizeof crates; i++)
				shown += _:(A3D_GetPlayerObjectID(crates[i], viewer) != INVALID_OBJECT_ID);
			object = A3D_GetPlayerObjectID(barrel, viewer);
			if ((shown < 100 || object == INVALID_OBJECT_ID || leaver != INVALID_PLAYER_ID) && ++waits < 100)
				return;
			CheckEqual(shown, 100, "bodies that found the pool full show nearby");
			Check(doomed == INVALID_PHYSIC_ID && leaver == INVALID_PLAYER_ID, "a callback may end its body or its player");
			CheckEqual(A3D_GetPlayerObjectID(barrel, INVALID_PLAYER_ID), INVALID_OBJECT_ID, "nobody has no object");
			CheckEqual(A3D_GetPlayerObjectPhysic(viewer, -1), INVALID_PHYSIC_ID, "and no object has no body");
			Check(HasPlayerObjectCameraCollision(viewer, object), "the barrel is as it was made");
			NPC_SetWeapon(viewer, WEAPON_DEAGLE);
			NPC_SetAmmo(viewer, 100);
			NPC_Shoot(viewer, WEAPON_DEAGLE, object, BULLET_HIT_TYPE_PLAYER_OBJECT, 0.0, 5.0, 10.5, 0.0, 0.0, 0.0, true);
			A3D_SetVelocity(robbed, 0.0, 0.0, 3.0);
		}
		case 2:
		{
			if ((HasPlayerObjectCameraCollision(viewer, object) || robberies < 2) && ++waits < 120)
				return;
			CheckEqual(shots, 1, "the barrel was shot");
			Check(!HasPlayerObjectCameraCollision(viewer, object), "so it was sent anew");
			Check(A3D_GetPlayerObjectID(barrel, viewer) == object && IsPlayerObjectMaterialSlotUsed(viewer, object, 0),
				"with its id and its material");
			CheckEqual(robberies, 2, "an object that a script destroyed is made again");
			Finish();
		}
	}
	act++;
}
