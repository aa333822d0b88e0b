import os
import subprocess
import unittest

import tap

BUILD = os.environ["A3D_BUILD"]


def demo(*arguments):
    return subprocess.run([f"{BUILD}/tests/demo/a3d-demo", BUILD, *arguments], capture_output=True, text=True,
                          timeout=120)


class Demo(unittest.TestCase):
    def test_both_servers_show_everything_and_hear_their_own_events(self):
        run = demo("--seconds", "8")
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertRegex(run.stdout, r"http://127\.0\.0\.1:\d+/")
        self.assertRegex(run.stdout, r"north +A3D_OnCollided")
        self.assertRegex(run.stdout, r"south: .* heard of [1-9]\d* collisions")
        self.assertRegex(run.stdout, r"south +A3D_OnCharacterArrived")
        # North has 12 planks, 2 doors, 17 crates and a ball. South has 5 balls, a crate and 6 unseen walkers.
        self.assertIn("north: shows 38 objects, and made 32 bodies", run.stdout)
        self.assertIn("south: shows 38 objects, and made 12 bodies", run.stdout)

    def test_a_bad_duration_gets_the_usage(self):
        run = demo("--seconds", "soon")
        self.assertEqual(run.returncode, 2)
        self.assertIn("--seconds N", run.stderr)


tap.main()
