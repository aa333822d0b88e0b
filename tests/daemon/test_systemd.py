"""The units, and what the daemon says to a service manager."""

import os
import re
import shutil
import signal
import socket
import subprocess
import unittest

import tap
from rig import A3DD, PATIENCE, DaemonTest, wait_for

UNITS = tap.SOURCE / "systemd"


def need(program):
    if not shutil.which(program):
        raise unittest.SkipTest(f"there is no {program}")
    return program


class Units(DaemonTest):
    def install(self, *units):
        """Copies them with this build's program in place of the installed one."""
        for unit in UNITS.glob("a3dd*.s*"):
            (self.folder / unit.name).write_text(unit.read_text().replace("/usr/bin/a3dd", A3DD))
        return [str(self.folder / unit) for unit in units]

    def test_verify_is_clean(self):
        units = self.install("a3dd.service", "a3dd.socket", "a3dd@north.service", "a3dd@north.socket")
        result = subprocess.run(
            [need("systemd-analyze"), "verify", "--man=no", *units], capture_output=True, text=True
        )
        self.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""))

    def test_exposure_is_at_most_2(self):
        for unit in self.install("a3dd.service", "a3dd@north.service"):
            report = subprocess.check_output(
                [need("systemd-analyze"), "security", "--offline=true", unit], text=True
            )
            self.assertLessEqual(
                float(re.search(r"Overall exposure level for \S+: ([\d.]+)", report)[1]), 2.0
            )

    def test_the_template_differs_only_in_names(self):
        def lines(name):
            return [
                line for line in (UNITS / name).read_text().splitlines() if not line.startswith("Description")
            ]

        named = [line.replace("a3dd@%i", "a3dd").replace("%i", "a3dd") for line in lines("a3dd@.service")]
        self.assertEqual(named, lines("a3dd.service"))


class Manager(DaemonTest):
    def test_socket_activation(self):
        path = str(self.folder / "activated.sock")
        self.daemon = self.prepare(launcher=[need("systemd-socket-activate"), "--listen", path]).launch()
        self.daemon.await_log("Listening on")
        self.assertNotIn("is ready", self.daemon.log)
        shard = self.shard(path)
        shard.create(shard.floor())
        self.assertTrue(self.peer(path).greet("admin").ground().found)
        self.daemon.stop()
        self.assertEqual([file.name for file in self.folder.glob("*.sock")], ["activated.sock"])

    def test_an_activated_tcp_socket_needs_a_token(self):
        def inherit(**options):
            listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
            script = 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$0" "$@" 3<&0 </dev/null'
            return {"launcher": ["sh", "-c", script], "stdin": listener.fileno(), **options}

        status, log = self.run_to_end(**inherit())
        self.assertEqual((status, "needs a token" in log), (3, True), log)
        self.start(**inherit(config={"tokens": {"token": "t" * 16}}))
        self.assert_refused("denied", "needs a token", self.shard, self.daemon.tcp)
        self.shard(self.daemon.tcp, token="t" * 16)

    def test_readiness_watchdog_reload_and_stop_are_told(self):
        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(str(self.folder / "notify"))
        manager.settimeout(PATIENCE)
        self.daemon = self.prepare(
            env={**os.environ, "NOTIFY_SOCKET": manager.getsockname(), "WATCHDOG_USEC": "600000"}
        )
        self.daemon.launch()

        def next_news():
            return wait_for(lambda: manager.recv(100).replace(b"WATCHDOG=1", b""))

        self.assertEqual([manager.recv(100) for _ in range(3)], [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"])
        self.daemon.process.send_signal(signal.SIGHUP)
        self.assertEqual([next_news(), next_news()], [b"RELOADING=1", b"READY=1"])
        self.daemon.stop()
        self.assertEqual(next_news(), b"STOPPING=1")

    def test_lines_for_the_journal_carry_their_level(self):
        self.daemon = self.prepare()
        log = self.daemon.log_path.stat()
        self.daemon.options["env"] = {**os.environ, "JOURNAL_STREAM": f"{log.st_dev}:{log.st_ino}"}
        self.daemon.start()
        self.assertRegex(
            self.daemon.log, r"^<6>listening on .*\n<4>running with no map.*\n<6>a3dd .* is ready\n$"
        )


tap.main()
