// An NPC that stands in for a player of an example.

#include <check>
#include <a3d>

new player = INVALID_PLAYER_ID;

stock StandAt(Float:x, Float:y, Float:z, Float:heading)
{
	if (player == INVALID_PLAYER_ID)
	{
		player = NPC_Create("Player");
		NPC_Spawn(player);
	}
	NPC_SetPos(player, x, y, z);
	NPC_SetFacingAngle(player, heading);
}

// Every script hears it, the gamemode last, and only the last result comes back.
stock Type(const command[])
{
	CallRemoteFunction("OnPlayerCommandText", "is", player, command);
}

// The model that the player sees on a body, or -1.
stock ShownModel(Physic:id)
{
	new object = A3D_GetObjectID(id);
	if (object != INVALID_OBJECT_ID)
		return GetObjectModel(object);
	object = A3D_GetPlayerObjectID(id, player);
	return object != INVALID_OBJECT_ID ? GetPlayerObjectModel(player, object) : -1;
}

// How many bodies show that model, or any model for -1.
stock CountShown(modelid = -1, &moving = 0, &Float:highest = 0.0)
{
	new count, Float:x, Float:y, Float:z;
	moving = 0;
	highest = -1000.0;
	for (new Physic:id = Physic:0; id < Physic:100; id++)
	{
		new shown = ShownModel(id);
		if (shown == -1 || (modelid != -1 && shown != modelid))
			continue;
		count++;
		moving += _:A3D_IsMoving(id);
		A3D_GetPosition(id, x, y, z);
		if (z > highest)
			highest = z;
	}
	return count;
}
