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
        run = demo("--seconds", "5")
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertRegex(run.stdout, r"http://127\.0\.0\.1:\d+/")
        self.assertRegex(run.stdout, r"north +A3D_OnCollided")
        self.assertRegex(run.stdout, r"south +A3D_OnCollided")
        self.assertIn("north: shows 22 objects, 16 of them its own", run.stdout)
        self.assertIn("south: shows 22 objects, 6 of them its own", run.stdout)

    def test_a_bad_duration_gets_the_usage(self):
        run = demo("--seconds", "soon")
        self.assertEqual(run.returncode, 2)
        self.assertIn("--seconds N", run.stderr)


tap.main()
