// A3D_TraceShot against the script's own record of a runner, a car and its cargo, which go along x.
//
// A pose is dated when the component's part of the tick begins. A script cannot see when that is, and a busy machine may hold it
// up: 2 ms are 5 cm. So rounds of shots go on until, for each target, all of one round are within 5 cm.

#include <check>
#include <a3d>

enum { RUNNER, CAR, CARGO, TARGETS }

static const Float:speeds[TARGETS] = {7.0, 25.0, 25.0};
static started;

main() {}

public OnGameModeInit()
{
	SetTimer("Gather", 200, false);
	return 1;
}

#if MOVES

static runner, car;

static StartMoving()
{
	runner = NPC_Create("Runner");
	NPC_Spawn(runner);
	car = CreateVehicle(411, 0.0, 10.0, 1.0, 0.0, -1, -1, -1);
	A3D_AttachToVehicle(A3D_CreateBox(-1, 1.0, 1.0, 1.0, 0.0, 0.0, 9.0), car, 0.0, 10.0, 0.0);
	print("moving");
	Move();
}

forward Move();
public Move()
{
	// The clock counts whole milliseconds, so the record is exact only as one begins.
	new before = GetTickCount(), now;
	do
		now = GetTickCount();
	while (now == before);
	new Float:seconds = float(now - started) / 1000.0;
	NPC_SetPos(runner, speeds[RUNNER] * seconds, 0.0, 1.0);
	SetVehiclePos(car, speeds[CAR] * seconds, 10.0, 1.0);
	SetTimer("Move", 15 + random(25), false);
}

#endif
#if SHOOTS

const SHOTS = 51, ROUNDS = 20, CALM_TICK = 8;

static shooter, Float:halfWidths[TARGETS] = {0.35, 0.0, 0.5}, bool:exact[TARGETS], longestTick;

forward Tick();
public Tick()
{
	static last;
	new now = GetTickCount();
	if (last)
		longestTick = max(longestTick, now - last);
	last = now;
}

// The shot is repeated until it falls within one millisecond of the clock, so that its own time is known.
static Float:ErrorAt(target, moment)
{
	new Float:x, Float:unused, now, tries;
	do
	{
		x = -100.0;
		now = GetTickCount();
		A3D_TraceShot(shooter, -50.0, 10.0 * target, 1.0, 5000.0, 10.0 * target, 1.0, x, unused, unused, .ago = now - moment);
	}
	while (GetTickCount() != now && ++tries < 10);
	return x + halfWidths[target] - speeds[target] * float(moment - started) / 1000.0;
}

static StartShooting()
{
	shooter = NPC_Create("Shooter");
	NPC_Spawn(shooter);
	NPC_SetPos(shooter, 10.0, 40.0, 1.0);
	new Float:unused;
	GetVehicleModelInfo(411, VEHICLE_MODEL_INFO_SIZE, halfWidths[CAR], unused, unused);
	halfWidths[CAR] /= 2.0;
	ErrorAt(RUNNER, started); // Starts the history.
	SetTimer("Tick", 1, true);
	SetTimer("Measure", 1500, false);
}

static Judge(target, const Float:errors[SHOTS])
{
	new Float:low = errors[0], Float:high = errors[0], close;
	for (new i = 0; i < SHOTS; i++)
	{
		low = errors[i] < low ? errors[i] : low;
		high = errors[i] > high ? errors[i] : high;
		close += _:(floatabs(errors[i]) <= 0.05);
	}
	printf("Target %d is off by %.3f to %.3f m, with ticks of up to %d ms.", target, low, high, longestTick);
#if MOVES
	exact[target] |= close == SHOTS;
	Check(close > 34, "most shots of every round are within 5 cm");
	new Float:allowed = 0.05 + speeds[target] * float(longestTick) / 1000.0;
	if (longestTick <= CALM_TICK)
		Check(-allowed <= low && high <= allowed, "and none is off by more than the longest tick explains");
#else
	// The other server's clock began at another time, so all are off by one amount.
	exact[target] |= high - low <= 0.1;
#endif
}

forward Measure();
public Measure()
{
	static rounds;
	new Float:errors[TARGETS][SHOTS], now = GetTickCount();
	Tick();
	for (new i = 0; i < SHOTS; i++)
		for (new target = 0; target < TARGETS; target++)
			errors[target][i] = ErrorAt(target, now - 10 * i);
	for (new target = 0; target < TARGETS; target++)
		Judge(target, errors[target]);
	longestTick = 0;
	if (!(exact[RUNNER] && exact[CAR] && exact[CARGO]) && ++rounds < ROUNDS)
	{
		SetTimer("Measure", 800, false);
		return;
	}
	Check(exact[RUNNER], "every shot of a round finds the runner within 5 cm");
	Check(exact[CAR], "and the car");
	Check(exact[CARGO], "and its cargo");
	Finish();
}

#endif

forward Gather();
public Gather()
{
	started = GetTickCount();
#if MOVES
	StartMoving();
#endif
#if SHOOTS
	StartShooting();
#endif
}
