// A filterscript with /drop and /take. Dropped items are kept in the server's SQLite, and after a restart or
// a crash they lie exactly where they lay.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define EXTRA_ROW 0
#define REACH 2.5

static DB:database;

static Physic:CreateItem(row, model, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, world, interior)
{
	new Physic:item = A3D_CreateObject(model, x, y, z, rx, ry, rz, .worldid = world, .interiorid = interior);
	A3D_SetShowMode(item, A3D_SHOW_NEARBY);
	A3D_SetExtra(item, EXTRA_ROW, row);
	return item;
}

static Execute(const query[])
{
	DB_FreeResultSet(DB_ExecuteQuery(database, query));
}

static SaveItem(Physic:item)
{
	new Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz;
	A3D_GetPosition(item, x, y, z);
	A3D_GetRotation(item, rx, ry, rz);
	DB_FreeResultSet(DB_ExecuteQuery(database, "REPLACE INTO loot VALUES (%d, %d, %.9f, %.9f, %.9f, %.9f, %.9f, %.9f, %d, %d, %d)",
		A3D_GetExtra(item, EXTRA_ROW), A3D_GetModel(item), x, y, z, rx, ry, rz,
		A3D_GetWorld(item), A3D_GetInterior(item), !A3D_IsMoving(item)));
}

static LoadItems()
{
	new DBResult:rows = DB_ExecuteQuery(database, "SELECT * FROM loot");
	for (new left = DB_GetRowCount(rows); left > 0; left--, DB_SelectNextRow(rows))
	{
		new Physic:item = CreateItem(DB_GetFieldInt(rows, 0), DB_GetFieldInt(rows, 1),
			DB_GetFieldFloat(rows, 2), DB_GetFieldFloat(rows, 3), DB_GetFieldFloat(rows, 4),
			DB_GetFieldFloat(rows, 5), DB_GetFieldFloat(rows, 6), DB_GetFieldFloat(rows, 7),
			DB_GetFieldInt(rows, 8), DB_GetFieldInt(rows, 9));
		// One that was saved in the air must go on falling.
		if (DB_GetFieldInt(rows, 10))
			A3D_Sleep(item);
	}
	DB_FreeResultSet(rows);
}

public OnFilterScriptInit()
{
	database = DB_Open("loot.db");
	// A save then does not wait for the disk.
	Execute("PRAGMA journal_mode = WAL");
	Execute("PRAGMA synchronous = NORMAL");
	Execute("CREATE TABLE IF NOT EXISTS loot (id INTEGER PRIMARY KEY, model, x, y, z, rx, ry, rz, world, interior, asleep)");
	LoadItems();
	return 1;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	SaveItem(physicid);
}

// Those that rest are saved already.
public OnFilterScriptExit()
{
	new Physic:items[100], Physic:after = INVALID_PHYSIC_ID, count;
	while ((count = A3D_GetObjects(items, .after = after)))
	{
		for (new i = 0; i < count; i++)
			if (A3D_IsMoving(items[i]))
				SaveItem(items[i]);
		after = items[count - 1];
	}
	DB_Close(database);
	return 1;
}

static DropItem(playerid, model)
{
	new Float:x, Float:y, Float:z, Float:heading;
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	new DBResult:highest = DB_ExecuteQuery(database, "SELECT ifnull(max(id), 0) FROM loot");
	new Physic:item = CreateItem(DB_GetFieldInt(highest) + 1, model, x - floatsin(heading, degrees),
		y + floatcos(heading, degrees), z, 30.0, 0.0, heading, GetPlayerVirtualWorld(playerid), GetPlayerInterior(playerid));
	DB_FreeResultSet(highest);
	if (item == INVALID_PHYSIC_ID)
		return SendClientMessage(playerid, -1, "That model has no shape.");
	SaveItem(item);
	return 1;
}

static TakeItem(playerid)
{
	new Float:x, Float:y, Float:z, Physic:nearest[1];
	GetPlayerPos(playerid, x, y, z);
	if (!A3D_GetObjectsInRange(x, y, z, REACH, nearest, .scriptid = A3D_THIS_SCRIPT,
		.worldid = GetPlayerVirtualWorld(playerid), .interiorid = GetPlayerInterior(playerid)))
		return SendClientMessage(playerid, -1, "Nothing lies here.");
	DB_FreeResultSet(DB_ExecuteQuery(database, "DELETE FROM loot WHERE id = %d", A3D_GetExtra(nearest[0], EXTRA_ROW)));
	A3D_DestroyObject(nearest[0]);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (!strcmp(cmdtext, "/take", true))
		return TakeItem(playerid);
	if (!strcmp(cmdtext, "/drop", true))
		return DropItem(playerid, 355);
	if (strfind(cmdtext, "/drop ", true) == 0)
		return DropItem(playerid, strval(cmdtext[6]));
	return 0;
}
