"""a3dctl map, run as an owner runs it."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap

SAMPLE = tap.SOURCE / "tests/map/samples/version1.a3dmap"


def box_col(name=b"samp"):
    """A COL version 1 record: one box from (0, 0, 0) to (1, 2, 3)."""
    body = struct.pack("<22sH10f3I6f3I", name, 0, *[0] * 10, 0, 0, 1, 0, 0, 0, 1, 2, 3, 0, 0, 0)
    return b"COLL" + struct.pack("<I", len(body)) + body


class MapCommand(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "box.col").write_bytes(box_col())

    def run_map(self, *words, code=0):
        command = [os.environ["A3DCTL"], "map", *words]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def json(self, *words, code=0):
        return json.loads(self.run_map(*words, "--json", code=code).stdout)

    def test_a_model_is_given_an_id_and_a_place(self):
        built = self.json("build", "-o", "scriptfiles/3dandreas/world.db", "-2000=BOX.col@10,20,-30,0,0,90")
        info = self.json("info", "--model", "-2000")
        self.assertEqual(info["checksum"], built["checksum"])
        self.assertEqual((info["format"], info["version"], info["placements"]), ("a3d map", 1, 1))
        self.assertEqual([(model["id"], model["name"]) for model in info["model_list"]], [(-2000, "box")])
        for actual, expected in zip(info["bounds"]["min"] + info["bounds"]["max"], [8, 20, -30, 10, 21, -27]):
            self.assertAlmostEqual(actual, expected, places=4)

    def test_a_build_shows_progress_and_sums_up(self):
        script = "CreateObject(20001, 1, 2, 3, 0, 0, 0);\nCreateObject(9, 0, 0, 0, 0, 0, 0);"
        (self.folder / "map.pwn").write_text(script)
        result = self.run_map("build", "--output=out", "box.col", "map.pwn")
        self.assertIn("reading: box.col", result.stderr)
        self.assertIn("box is model 20001", result.stderr)
        self.assertIn("skipped: map.pwn:2: no input gives collision for model 9", result.stderr)
        self.assertRegex(result.stdout, r"Placements: +1,")
        self.assertIn("1 without collision", result.stdout)

    def test_a_failed_build_leaves_the_previous_map_and_no_litter(self):
        self.run_map("build", "-o", "out", "box.col")
        before = (self.folder / "out").read_bytes()
        (self.folder / "cut.col").write_bytes(box_col()[:80])
        (self.folder / "bad.pwn").write_text("CreateObject(1, x, 0, 0, 0, 0, 0);")
        for words, cause in [
            (["cut.col"], "cut.col: at offset 4: truncated"),
            (["box.col@0,0,0", "gone.col"], "gone.col: no such file"),
            (["box.col@0,0,0", "bad.pwn", "--strict"], "--strict allows no warnings"),
            (["bad.pwn"], "the inputs hold no collision"),
            (["5=bad.pwn"], "only a .col or a .dff"),
        ]:
            self.assertIn(cause, self.json("build", "-o", "out", *words, code=1)["error"])
            self.assertEqual((self.folder / "out").read_bytes(), before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["bad.pwn", "box.col", "cut.col", "out"])
        kept = self.json("build", "-o", "out", "--keep-going", "cut.col", "box.col", "bad.pwn")
        self.assertEqual([note["where"] for note in kept["warnings"]], ["cut.col", "bad.pwn:1"])

    def test_a_file_that_is_no_map_is_replaced_only_by_force(self):
        self.assertIn("--force", self.run_map("build", "-o", "box.col", "box.col", code=1).stderr)
        self.assertEqual((self.folder / "box.col").read_bytes(), box_col())
        self.run_map("build", "-o", "box.col", "--force", "box.col")
        self.assertEqual(self.json("info", "box.col")["models"], 1)

    def test_info_describes_each_format_and_writes_nothing(self):
        cadb = b"cadf" + struct.pack("<HHI4H4f", 2, 1, 0, 7, 1, 0, 0, 0, 0, 0, 1)
        (self.folder / "a.cadb").write_bytes(cadb)
        (self.folder / "world.db").write_bytes(b"PHDB" + struct.pack("<5I", 1, 0, 0, 0, 0))
        self.assertIn("ColAndreas .cadb, version 2", self.run_map("info", "a.cadb").stdout)
        self.assertEqual(self.json("info", "a.cadb")["spheres"], 1)
        self.assertEqual(self.json("info", "world.db")["format"], "3DAndreas world.db")
        self.assertEqual(self.json("info", str(SAMPLE))["water_triangles"], 2)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.cadb", "box.col", "world.db"])
        self.assertIn("box.col: at offset 0: this is not", self.run_map("info", "box.col", code=1).stderr)
        self.assertIn("has no model 8", self.run_map("info", "a.cadb", "--model=8", code=1).stderr)
        self.assertIn("ColAndreas.cadb: no such file", self.run_map("info", code=1).stderr)

    def test_names_stay_text(self):
        (self.folder / "two.col").write_bytes(box_col(b"\x1b[2J\xff") + box_col(b'"'))
        built = self.run_map("build", "-o", "out", "two.col")
        listed = self.run_map("info", "out", "--models")
        for text in built.stderr, listed.stdout:
            self.assertIn("\\x1b[2j\\xff", text.lower())
        self.assertEqual(self.json("info", "out", "--models")["model_list"][1]["name"], '"')

    def test_a_wrong_command_line_gets_one_line_and_code_2(self):
        for words in [[], ["bake"], ["build", "box.col"], ["build", "-o", "out"], ["build", "box.col", "-o"],
                      ["build", "-o", "out", "--fast", "box.col"], ["build", "-o", "out", "box.col@1,2"],
                      ["build", "-o", "out", "box.col@1,2,nan"], ["build", "-o", "out", "9999999999=a.col"],
                      ["info", "a", "b"], ["info", "--model", "x"]]:
            self.assertEqual(len(self.run_map(*words, code=2).stderr.splitlines()), 1, words)
        for words in [], ["build"], ["info"]:
            self.assertIn("Usage: a3dctl map", self.run_map(*words, "--help").stdout)


tap.main()
