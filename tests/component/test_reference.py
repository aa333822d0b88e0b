"""The includes and the component's tables of natives must say the same."""

import os
import re
import unittest
from pathlib import Path

import tap

SOURCE = Path(os.environ["A3D_SOURCE"])
INCLUDES = sorted(path.name for path in (SOURCE / "client-pawn").glob("a3d*.inc"))


def declarations(include, keywords):
    text = (SOURCE / "client-pawn" / include).read_text()
    return re.findall(rf"^\t?(?:{keywords}) ((?:\w+:)?A3D_\w+\(.*\));?$", text, re.MULTILINE)


def name_of(declaration):
    return re.search(r"A3D_\w+(?=\()", declaration).group()


def parameters(declaration):
    inside = declaration[declaration.index("(") + 1:-1]
    return inside.split(", ") if inside else []


def component_text():
    return "".join(path.read_text() for path in sorted((SOURCE / "client-component").rglob("*.c")))


def table_entries():
    return re.findall(r"(?m)^[A-Z_]+\((A3D_\w+),\s*(\d+),", component_text())


NATIVES = [declaration for include in INCLUDES for declaration in declarations(include, "native")]


class Reference(unittest.TestCase):
    def test_the_tables_hold_exactly_the_natives_that_are_declared(self):
        self.assertGreater(len(NATIVES), 100)
        self.assertCountEqual([name for name, _ in table_entries()], map(name_of, NATIVES))

    def test_every_setter_has_a_getter(self):
        names = set(map(name_of, NATIVES))
        setters = [name.removeprefix("A3D_Set") for name in names if name.startswith("A3D_Set")]
        self.assertGreater(len(setters), 25)
        self.assertEqual([what for what in setters if not {f"A3D_Get{what}", f"A3D_Is{what}"} & names], [])

    def test_the_binding_has_an_entry_function_for_each_native(self):
        header = (SOURCE / "client-component/omp/server.h").read_text()
        self.assertLessEqual(len(NATIVES), int(re.findall(r"SERVER_MAX_NATIVES = (\d+)", header)[0]))

    def test_a_native_needs_no_more_arguments_than_it_declares(self):
        needed = dict(table_entries())
        for declaration in NATIVES:
            with self.subTest(name_of(declaration)):
                self.assertLessEqual(int(needed[name_of(declaration)]), len(parameters(declaration)))

    def test_the_component_calls_exactly_the_callbacks_that_are_declared(self):
        called = set(re.findall(r'"(A3D_On\w+)"', component_text()))
        declared = [line for include in INCLUDES for line in declarations(include, "forward")]
        self.assertCountEqual(called, map(name_of, declared))


tap.main()
