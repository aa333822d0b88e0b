// Uses nothing of a3d, so that it runs whatever is wrong with the set-up.
#include <check>

main()
{
	Finish();
}
