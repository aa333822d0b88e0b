"""All that a script for 3DAndreas 0.8.2 can call or be called by is declared as it was there, and tested."""

import re
import unittest
from collections import Counter

import tap
from tap import SOURCE

DECLARATION = r"(?m)^(native|forward|stock) ((?:\w+:)?)(A3D_\w+)\((.*)\);?$"
THEIRS = re.findall(DECLARATION, (SOURCE / "tests/component/3dandreas.txt").read_text())


def included_text(name):
    text = (SOURCE / "client-pawn" / f"{name}.inc").read_text()
    return text + "".join(map(included_text, re.findall(r"(?m)^#include <(a3d\w*)>", text)))


class Interface(unittest.TestCase):
    def test_the_list_is_whole(self):
        self.assertEqual(Counter(kind for kind, *_ in THEIRS), {"native": 126, "forward": 8, "stock": 1})

    def test_the_old_include_declares_each_with_at_most_some_optional_parameters_more(self):
        ours = {name: (kind, tag, parameters)
                for kind, tag, name, parameters in re.findall(DECLARATION, included_text("3DAndreas"))}
        for kind, tag, name, parameters in THEIRS:
            with self.subTest(name):
                self.assertIn(name, ours.keys())
                self.assertEqual(ours[name][:2], (kind, tag))
                more = "" if kind == "forward" else r"(, [^,=]+ = [^,]+)*"
                self.assertRegex(ours[name][2], f"^{re.escape(parameters)}{more}$")

    def test_a_compiled_script_passes_enough_arguments(self):
        component = "".join(path.read_text() for path in (SOURCE / "client-component").rglob("*.c"))
        needed = dict(re.findall(r"(?m)^[A-Z_]+\((A3D_\w+),\s*(\d+),", component))
        for kind, _, name, parameters in THEIRS:
            if kind == "native":
                with self.subTest(name):
                    self.assertLessEqual(int(needed[name]), len(re.findall("[^,]+", parameters)))

    def test_a_test_uses_each(self):
        tests = "".join(path.read_text() for pattern in ("test_*.c", "*.pwn")
                        for path in (SOURCE / "tests").rglob(pattern))
        self.assertEqual({name for _, _, name, _ in THEIRS} - set(re.findall(r"A3D_\w+", tests)), set())


tap.main()
