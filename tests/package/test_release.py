"""The files that ./dev package left in build/dist."""

import contextlib
import json
import math
import os
import re
import secrets
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

import tap
from compiled_server import Linux, Server, Windows, run

# The rig wants to know of a build, which ./dev package does not name. The test below brings its own daemon.
os.environ.setdefault("A3DD", "")
os.environ.setdefault("A3D_BUILD", "")
sys.path.append(str(tap.SOURCE / "tests" / "daemon"))
import rig  # noqa: E402

DIST = tap.SOURCE / "build/dist"
HIT_OBJECT, COLLIDE_ALL = 1, 95
FLOOR = 1


def released(pattern):
    found = sorted(DIST.glob(pattern))
    if not found:
        raise unittest.SkipTest("there is no release to test: run ./dev package first")
    return found[-1]


def wait_for(condition, server=None):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "\n".join(["waited in vain", *(server.lines if server else [])])
        if server:
            server.ask("tick")
        time.sleep(0.005)


class Files(unittest.TestCase):
    def test_checksums(self):
        checked = run("sha256sum", "--check", released("SHA256SUMS"), cwd=DIST)
        self.assertEqual(checked.count(": OK"), len(list(DIST.iterdir())) - 1)

    def test_the_debian_package(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        run("dpkg-deb", "--extract", released("*.deb"), root)
        for name in ("a3dd", "a3dctl"):
            self.assertIn(name, run(root / "usr/bin" / name, "--version"))
            self.assertTrue((root / f"usr/share/man/man1/{name}.1.gz").is_file())
            run("bash", "-n", root / "usr/share/bash-completion/completions" / name)
        # What the units and the configuration name under /usr and /etc is in the package.
        for file in [*root.glob("lib/systemd/system/a3dd.*"), root / "etc/a3d/a3dd.json"]:
            for word in file.read_text().replace("=", " ").replace('"', " ").split():
                if word.startswith(("/usr/", "/etc/")) and not word.endswith(".token"):
                    self.assertTrue((root / word[1:]).exists(), word)


class DebianDaemon(rig.DaemonTest):
    def test_it_builds_a_navigation_mesh(self):
        run("dpkg-deb", "--extract", released("*.deb"), self.folder / "root")
        self.daemon = self.prepare()
        self.daemon.command[0] = str(self.folder / "root/usr/bin/a3dd")
        self.daemon.start()
        shard = self.shard()
        shard.create(shard.block([5, 5, 1.5], [6, 6, 1]))

        def nearest():
            return shard.call("walk_nearest", radius=2, **{"from": [5, 5, 3]})

        wait_for(lambda: nearest().outcome != "pending")
        answer = nearest()
        self.assertEqual(answer.outcome, "found")
        self.assert_near(answer.points[0].position, [5, 5, 2], 0.01)


class LinuxArchive(unittest.TestCase):
    kind, pattern = Linux, "*-linux-x86.tar.gz"

    @classmethod
    def setUpClass(cls):
        archive = released(cls.pattern)
        # Owners' folders have spaces in their names.
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="my server ")))
        shutil.unpack_archive(archive, cls.folder)
        cls.platform = cls.kind(cls.folder)
        cls.addClassCleanup(cls.platform.close)
        cls.platform.build_server()
        (cls.folder / "floor.col").write_bytes(box_model((-20, -20, 0), (20, 20, FLOOR)))

    def setUp(self):
        self.succeed("map", "build", "-o", "scriptfiles/3dandreas/world.db", "5000=floor.col@0,0,0")

    def launch(self, program, *words):
        process = subprocess.Popen([*self.platform.launcher, f"./{program}{self.platform.program}", *words],
                                   cwd=self.folder, env=self.platform.environment, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def succeed(self, *words):
        process = self.launch("a3dctl", *words)
        output = process.stdout.read()
        self.assertEqual(process.wait(), 0, output)
        return output

    def start_server(self, **settings):
        settings |= {"timeout": 10000, "start_wait": 60000}
        server = Server(self.platform, f"components/a3d{self.platform.library}",
                        {f"3dandreas.{key}": value for key, value in settings.items()})
        self.addCleanup(server.close)
        return server

    def daemons(self):
        """The ids of those that run in our folder. Under wine too they are processes of Linux."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (entry / "cwd").readlink() == self.folder and "a3dd" in (entry / "comm").read_text():
                    found.append(int(entry.name))
        return found

    def drop_ball(self, server):
        ball = server.call("A3D_CreateSphere", 1598, 0.5, 2.0, 3.0, 4.0, 1.0, -1, -1)
        self.assertTrue(server.call("A3D_RayCast", 2.0, 3.0, 9.0, 2.0, 3.0, -9.0, 0, 4, 8, 12, 16, 20, -1,
                                    COLLIDE_ALL, -1), server.lines)
        self.assertEqual((server.ask("peek", 3), server.ask("peek", 4)), (HIT_OBJECT, ball))
        self.assertAlmostEqual(server.floats(3)[2], 4.5, 3)
        return ball

    def expect_landing(self, server, ball):
        def off_by():
            server.call("A3D_GetPosition", ball, 0, 4, 8)
            body = server.floats(3)
            self.assertAlmostEqual(body[2], FLOOR + 0.5, delta=0.005)
            server.ask("locate", server.call("A3D_GetObjectID", ball))
            return math.dist(body, server.floats(3))

        wait_for(lambda: server.said("public A3D_OnCollided") and server.said("public A3D_OnStopped"), server)
        wait_for(lambda: off_by() < 0.001, server)

    def test_the_main_job_with_no_setting(self):
        server = self.start_server()
        self.expect_landing(server, self.drop_ball(server))
        self.assertEqual(len(self.daemons()), 1)
        server.stop()
        self.assertFalse(server.said("log 2") or server.said("log 3"), server.lines)
        wait_for(lambda: not self.daemons())

    def test_the_private_daemon_is_started_again_and_dies_with_its_server(self):
        server = self.start_server()
        ball = self.drop_ball(server)
        os.kill(self.daemons()[0], signal.SIGKILL)
        wait_for(lambda: server.said("public A3D_OnConnectionRestored"), server)
        self.expect_landing(server, ball)
        server.close()
        wait_for(lambda: not self.daemons())

    def test_a_separate_daemon_over_tcp(self):
        token = secrets.token_hex(16)
        (self.folder / "a3dd.json").write_text(json.dumps({"tokens": [{"token": token}]}))
        daemon = self.launch("a3dd", "--listen", "tcp:127.0.0.1:0", "--config", "a3dd.json")
        address = next(line.split()[-1] for line in daemon.stdout if "listening on" in line)
        server = self.start_server(daemon=address, token=token)
        self.expect_landing(server, self.drop_ball(server))
        server.stop()

    def test_the_debug_client_records_replays_and_serves_its_page(self):
        server = self.start_server()
        self.drop_ball(server)
        self.assertIn("1598", self.succeed("bodies", "--json"))
        self.succeed("record", "drop.a3drec", "--seconds", "0.5")
        self.succeed("replay", "drop.a3drec")
        viewer = self.launch("a3dctl", "view")
        address = re.search(r"http://127\.0\.0\.1:\S+", viewer.stdout.readline())[0]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=60) as page:
            self.assertIn(b"<title>", page.read())
        server.stop()


class WindowsArchive(LinuxArchive):
    kind, pattern = Windows, "*-windows-x86.zip"


def box_model(low, high):
    """A version 1 COL file that holds one box."""
    centre = [(a + b) / 2 for a, b in zip(low, high)]
    body = struct.pack("<22sH10f3I6f4x2I", b"floor", 0, math.dist(low, centre), *centre, *low, *high, 0, 0, 1,
                       *low, *high, 0, 0)
    return b"COLL" + struct.pack("<I", len(body)) + body


tap.main()
