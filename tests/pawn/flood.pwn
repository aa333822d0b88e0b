// One of two servers in a space. The MAKER makes 50,000 statics as it starts, and then replaces 1,000 in every
// tick. The other asks the daemon in every tick meanwhile, and then puts 40 zones over 2,000 bodies.

#include <check>
#include <a3d>

#define STATICS 50000

main() {}

#if MAKER

static Physic:statics[STATICS], oldest;

static Physic:MakeStatic(index)
{
	return A3D_CreateStaticBox(1.0, 1.0, 1.0, index % 250 * 2.0, index / 250 * 2.0, 0.0);
}

public OnGameModeInit()
{
	new start = GetTickCount(), Float:x, Float:y, Float:z;
	for (new index = 0; index < STATICS; index++)
		statics[index] = MakeStatic(index);
	Check(A3D_SweepSphere(0.1, 498.0, 398.0, 9.0, 498.0, 398.0, -9.0, x, y, z), "the last static is solid at once");
	printf("made them in %d ms", GetTickCount() - start);
	SetTimer("Replace", 5, true);
	Finish();
	return 1;
}

forward Replace();
public Replace()
{
	for (new count = 0; count < 1000; count++, oldest = (oldest + 1) % STATICS)
	{
		new Physic:old = statics[oldest];
		statics[oldest] = MakeStatic(oldest);
		A3D_DestroyObject(old);
	}
}

#else

static asked, missed, unknown, entered, timer;

public OnGameModeInit()
{
	timer = SetTimer("Ask", 5, true);
	return 1;
}

forward Ask();
public Ask()
{
	new Float:x = random(250) * 2.0, Float:y = random(200) * 2.0, Float:z, A3D_HIT:type, id;
	if (!A3D_SweepSphere(0.1, x, y, 9.0, x, y, -9.0, x, y, z, type, id))
		missed++;
	else if (!A3D_IsValidObject(Physic:id))
		unknown++;
	if (++asked < 400)
		return;
	KillTimer(timer);
	CheckEqual(missed, 0, "every query finds a static");
	CheckEqual(unknown, 0, "that this server knows");
	for (new index = 0; index < 2000; index++)
		A3D_SetGravity(A3D_CreateSphere(-1, 0.5, index % 50 * 2.0, index / 50 * 2.0, 900.0), 0.0);
	for (new index = 0; index < 40; index++)
		A3D_CreateZone(400.0, 400.0, 100.0, 0.0, 0.0, 900.0);
}

public A3D_OnEntered(Physic:zoneid, Physic:physicid)
{
	if (++entered == 80000)
		Finish();
	return 1;
}

#endif
