// One server shoots at the past of another's car, through a restart of its gamemode and one of the daemon.

#include <check>
#include <a3d>

main() {}

#if SHOOTS

static shooter, lostAt;

// Where along its road the car was, or 0.0.
static Float:CarAt(ago)
{
	new Float:x, Float:unused, A3D_HIT:type, hitid;
	A3D_TraceShot(shooter, 0.0, 10.0, 1.0, 9000.0, 10.0, 1.0, x, unused, unused, type, hitid, .ago = ago);
	return type == A3D_HIT_VEHICLE && hitid >= 65536 ? x : 0.0;
}

static bool:HasPast()
{
	new Float:then = CarAt(600);
	return !A3D_DidShotLackHistory() && then > 0.0 && then < CarAt(0);
}

public OnGameModeInit()
{
	SetModeRestartTime(0.1);
	SetTimer("Gather", 100, false);
	return 1;
}

forward Gather();
public Gather()
{
	new bool:restarted = bool:fexist("restarted");
	fclose(fopen("restarted", io_write));
	shooter = NPC_Create(restarted ? ("Second") : ("First"));
	NPC_Spawn(shooter);
	if (restarted)
	{
		Check(HasPast(), "the history outlives the gamemode");
		print("kill the daemon");
	}
	else
		AwaitPast(false);
}

forward AwaitPast(bool:last);
public AwaitPast(bool:last)
{
	if (!HasPast())
		SetTimerEx("AwaitPast", 100, false, "i", last);
	else if (last)
		Finish();
	else
		SendRconCommand("gmx");
}

public A3D_OnConnectionLost()
{
	Check(CarAt(600) == 0.0 && A3D_DidShotLackHistory(), "with no daemon there is no past");
	lostAt = GetTickCount();
	print("start the daemon");
}

public A3D_OnConnectionRestored()
{
	CarAt(5000);
	new ago;
	Check(!A3D_DidQueryFail() && A3D_DidShotLackHistory(ago) && ago <= GetTickCount() - lostAt, "nor has a new one any from before it came");
	AwaitPast(true);
}

#else

public OnGameModeInit()
{
	SetTimerEx("Drive", 30, true, "i", CreateVehicle(411, 10.0, 10.0, 1.0, 0.0, -1, -1, -1));
	print("driving");
	return 1;
}

forward Drive(car);
public Drive(car)
{
	static Float:x = 10.0;
	SetVehiclePos(car, x += 0.5, 10.0, 1.0);
}

#endif
