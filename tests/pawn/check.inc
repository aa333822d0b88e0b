// Assertions for the Pawn tests. The runner reads what they print.
//
// A test passes if it made at least one check, none failed, and it reached Finish().

#if defined _INC_A3D_CHECK
	#endinput
#endif
#define _INC_A3D_CHECK

#include <open.mp>

stock bool:Check({bool, _}:condition, const what[])
{
	printf("check: %s %s", condition ? ("passed") : ("FAILED"), what);
	return !!condition;
}

// The numbers may have any tag: write _:value for one that is not listed here.
stock bool:CheckEqual({bool, Physic, A3D_HIT, _}:actual, {bool, Physic, A3D_HIT, _}:expected, const what[])
{
	if (_:actual == _:expected)
		return Check(true, what);
	printf("check: FAILED %s: %d, not %d", what, _:actual, _:expected);
	return false;
}

stock bool:CheckNear(Float:actual, Float:expected, Float:tolerance, const what[])
{
	// The exponent of NaN is all ones. Pawn's comparisons do not set it apart.
	if ((_:actual & 0x7f800000) != 0x7f800000 && floatabs(actual - expected) <= tolerance)
		return Check(true, what);
	printf("check: FAILED %s: %f, not within %f of %f", what, actual, tolerance, expected);
	return false;
}

stock bool:CheckPoint(Float:x, Float:y, Float:z, Float:expectedX, Float:expectedY, Float:expectedZ,
	Float:tolerance, const what[])
{
	new Float:distance = VectorSize(x - expectedX, y - expectedY, z - expectedZ);
	if ((_:distance & 0x7f800000) != 0x7f800000 && distance <= tolerance)
		return Check(true, what);
	printf("check: FAILED %s: (%f, %f, %f), not within %f of (%f, %f, %f)", what, x, y, z, tolerance,
		expectedX, expectedY, expectedZ);
	return false;
}

stock bool:CheckText(const actual[], const expected[], const what[])
{
	if (strlen(actual) == strlen(expected) && !strcmp(actual, expected))
		return Check(true, what);
	printf("check: FAILED %s: \"%s\", not \"%s\"", what, actual, expected);
	return false;
}

// The runner then shuts the server down.
stock Finish()
{
	print("check: finished");
}
