"""The binding against method tables that clang laid out, from one set of classes, for both systems."""

import tempfile
import unittest
from pathlib import Path

import tap
from compiled_server import Linux, Server, Windows


class Layouts(unittest.TestCase):
    def test_linux(self):
        self.exercise(Linux)

    def test_microsoft(self):
        self.exercise(Windows)

    def exercise(self, kind):
        platform = kind(Path(self.enterContext(tempfile.TemporaryDirectory())))
        self.addCleanup(platform.close)
        platform.build_server()
        server = Server(platform, platform.build_probe(),
                        {"network.port": 7001, "a.half": 0.5, "a.bool": True, "a.text": "pitch"})
        self.addCleanup(server.close)

        for _ in range(3):
            server.ask("tick")
        self.assertEqual(server.call("Probe_Ticks"), 3)

        self.assertEqual(server.call("Probe_ConfigFloat", server.store(100, "a.half"), 0), 0)
        self.assertEqual(server.floats(1), [0.5])
        self.assertEqual(server.call("Probe_ConfigBool", server.store(100, "a.bool"), 0), 0)
        self.assertEqual(server.ask("peek", 0), 1)
        self.assertEqual(server.call("Probe_ConfigString", server.store(100, "a.text"), 0, 16), 0)
        self.assertEqual(bytes(server.ask("peek", index) for index in range(6)), b"pitch\0")

        server.call("Probe_CallPublic", server.store(100, "OnProbe"), 7, 8, 9)
        name, arguments = server.store(100, "Probe_CreateObject"), server.store(200, [1220, 1.0, 2.0, 3.0])
        self.assertEqual(server.call("Probe_CallNative", name, arguments, 4, 0), 1)
        self.assertTrue(server.call("Probe_Object", 1, 0))
        self.assertEqual(server.floats(3), [1, 2, 3])
        server.call("Probe_SetNPCVelocity", 0, 5.0, -10.0, 1.0)
        server.ask("destroy", 1)
        server.ask("reset")
        server.stop()

        self.assertEqual([line.removeprefix("log 1 [a3d] ") for line in server.lines], [
            "component a3d 1.2.3", "start, with port 7001 and 3000 acks", "loaded gamemode 41",
            "public OnProbe 7 8 9", "velocity 0.10 -0.20 0.02 0", "object 1 was destroyed",
            "reset", "unloading 41", "stop"])


tap.main()
