"""Flags, the configuration file, starting and stopping, and set-ups that are wrong."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import unittest
from pathlib import Path

import tap
from rig import A3DD, MAP, PATIENCE, DaemonTest, wait_for

TOKEN = "a-secret-0123456789"


class Flags(DaemonTest):
    def test_help_and_the_manual_and_the_sample_agree_on_every_key(self):
        text = subprocess.check_output([A3DD, "--help"], text=True)
        flags = re.findall(
            r"^  --(?!listen)([a-z-]+) (?:N|X|PATH|ADDRESS|LEVEL) .*?(?:\(([-\d][^ ]*)\))?$", text, re.M
        )
        self.assertGreater(len(flags), 20)
        manual = (tap.SOURCE / "docs/server/settings.md").read_text()
        sample = (tap.SOURCE / "systemd/a3dd.json").read_text()
        for flag, default in flags:
            key = flag.replace("-", "_")
            self.assertIn(f"| `{key}` | {default}{' |' if default else ''}", manual)
            if key != "cache":
                self.assertIn(f'"{key}": {default}{"," if default else ""}', sample)

    def test_version(self):
        self.assertRegex(subprocess.check_output([A3DD, "--version"], text=True), r"^a3dd \d+\.\d+\.\d+")

    def test_a_bad_flag_is_named(self):
        for flags, words in [
            (["--bogus"], "--bogus is not a flag"),
            (["--rate"], "--rate needs a value"),
            (["--rate", "fast"], '--rate: "fast" is not a number'),
            (["--rate=nan"], "--rate: nan is not between"),
            (["--threads", "1.5"], "not a whole number"),
            (["--listen", "a3d.sock"], "write unix:PATH or tcp:HOST:PORT"),
            (["--listen", "tcp:127.0.0.1"], "no port"),
            (["--listen", "tcp:127.0.0.1:65536"], "up to 65535"),
            (["--listen", "tcp:::1:7"], "brackets"),
            (["--listen", "tcp:127.0.0.1:0"], "needs a token"),
            (["--max-events", "16777217"], "16777217 is not between 16 and 16777216"),
            (["--max-events", "4194304.5"], "4194304.5 is not a whole number"),
            ([f"--token={TOKEN}"], "tokens go in the configuration file"),
            (["--config", "none.json"], "none.json: cannot read"),
        ]:
            with self.subTest(words):
                status, log = self.run_to_end(*flags)
                self.assertEqual((status, len(log.splitlines())), (2, 1), log)
                self.assertIn(words, log)
                self.assertNotIn(TOKEN, log)

    def test_flags_override_the_file_and_low_values_are_raised(self):
        self.start(
            "--rate=5",
            "--listen",
            "unix:a3d.sock",
            "--listen",
            "unix:second.sock",
            config={"rate": 30, "floor": -7, "listen": "unix:unused.sock"},
        )
        settings = self.shard(str(self.folder / "second.sock")).welcome.settings
        self.assertEqual((settings.rate, settings.floor), (10, -7))
        self.assertEqual(
            sorted(path.name for path in self.folder.glob("*.sock")), ["a3d.sock", "second.sock"]
        )


class Configuration(DaemonTest):
    def check(self, config):
        return self.run_to_end("--check-config", config=config, stdout=subprocess.DEVNULL)

    def test_a_mistake_is_named_with_its_key(self):
        for config, words in [
            ({"rate": True}, "rate: it must be a number"),
            ({"max_spaces": 0}, "max_spaces: 0 is not between 1"),
            ({"database": 7}, "database: it must be text"),
            ({"log_level": "loud"}, 'log_level: "loud" is not'),
            ({"listen": ["unix:a", "udp:b"]}, 'listen: item 2: "udp:b" is not an address'),
            ({"listen": {"address": "unix:a", "mode": 660}}, "listen: mode: it must be an octal mode"),
            ({"listen": "unix:" + "p" * 120}, "too long for a socket"),
            ({"tokens": [{"token": "short"}]}, "tokens: item 1: token: a token must have 16 to 256 bytes"),
            ({"tokens": [{"token": TOKEN, "role": "root"}]}, "tokens: item 1: role: it must be"),
            ({"tokens": [{"token": TOKEN, "space": "a"}]}, "its only keys may be"),
            ({"tokens": {TOKEN: "admin"}}, "its only keys may be"),
            ({"tokens": [{"token": TOKEN}] * 2}, "item 2: its token is the same"),
            ({"tokens": [{"token_file": "none"}]}, "none: cannot read it"),
            ('{"rate": 30, "Rate": 40}', "Rate: it is given twice"),
            ("[]", "it must be an object"),
            (
                f'{{\n"tokens": [{{"token": "{TOKEN}"\n "role": "admin"}}]}}',
                "line 3, column 2: this is not JSON",
            ),
            ('{"database": "C:\\maps\\world.db"}', "write a backslash twice"),
            ("{\0}\0", "UTF-16"),
        ]:
            with self.subTest(words):
                status, log = self.check(config)
                self.assertEqual(status, 2, log)
                self.assertIn(words, log)
                self.assertNotIn(TOKEN, log)

    def test_an_unknown_key_is_a_warning(self):
        status, log = self.check({"max_bodys": 5})
        self.assertEqual(status, 0)
        self.assertRegex(log, r'warning: .*a3dd.json: "max_bodys" is not a known key')
        self.assertEqual(list(self.folder.glob("*.sock")), [])

    def test_a_file_as_people_save_it(self):
        (self.folder / "token").write_text(f"\ufeff {TOKEN}\r\n\r\n")
        self.start(
            config='\ufeff// "note"\r\n{\r\n\t"Rate": "30", /* , */ "floor": -1e2, "models": null,\r\n\r\n'
            '"listen": ["tcp:127.0.0.1:0",], "tokens": {"token_file": "token", "spaces": "a//b,]"},\r\n}'
        )
        settings = self.shard(self.daemon.tcp, token=TOKEN, space="a//b,]").welcome.settings
        self.assertEqual((settings.rate, settings.floor), (30, -100))

    def test_paths_start_from_the_files_folder(self):
        shutil.copy(MAP, self.folder / "town.map")
        (self.folder / "elsewhere").mkdir()
        self.start(config={"listen": "unix:a3d.sock", "database": "town.map"}, cwd=self.folder / "elsewhere")
        self.assertTrue(self.shard().ground().found)

    def test_a_token_that_all_can_read_is_a_warning(self):
        (self.folder / "token").write_text(TOKEN)
        for mode, warned in (0o644, True), (0o640, False):
            (self.folder / "token").chmod(mode)
            self.assertEqual(
                "every user can read it" in self.check({"tokens": {"token_file": "token"}})[1], warned
            )

    def test_the_sample_is_good_with_every_line_switched_on(self):
        sample = (tap.SOURCE / "systemd/a3dd.json").read_text()
        sample = sample.replace("/var/lib/a3d/world.db", MAP)
        (self.folder / "models.json").write_text("{}")
        (self.folder / "shard.token").touch(0o600)
        (self.folder / "shard.token").write_text(TOKEN)
        for text in sample, sample.replace('    // "', '    "'):
            status, log = self.check(text)
            self.assertEqual((status, "warning" in log), (0, False), log)


class Maps(DaemonTest):
    def test_with_no_map_there_is_a_warning_and_the_rest_works(self):
        self.start("--database", "absent.db")
        self.assertRegex(self.daemon.log, "warning: running with no map: .*absent.db")
        shard = self.shard()
        self.assertEqual((shard.welcome.map_path, shard.welcome.map_checksum), ("", 0))
        shard.create(shard.floor())
        self.assertTrue(shard.ground().found)

    def test_a_damaged_map_is_refused_with_its_path(self):
        (self.folder / "cut.map").write_bytes(Path(MAP).read_bytes()[:1000])
        for flags in [], ["--check-config"]:
            status, log = self.run_to_end("--database", "cut.map", *flags)
            self.assertEqual(status, 2)
            self.assertRegex(log, "error: .*cut.map")
            self.assertFalse((self.folder / "a3d.sock").exists())
        self.start("--database", "cut.map", "--parent", os.getpid())
        self.assertRegex(self.daemon.log, "(?m)^error: running with no map: .*cut.map")


class Sockets(DaemonTest):
    def assert_cannot_listen(self, words, *flags, **options):
        status, log = self.run_to_end(*flags, **options)
        self.assertEqual((status, len(log.splitlines())), (3, 1), log)
        self.assertIn(words, log)

    def test_one_in_use_is_left_alone(self):
        self.start()
        self.assert_cannot_listen("in use by another daemon: stop that one")
        self.shard()

    def test_of_daemons_that_start_together_on_a_stale_socket_one_wins(self):
        self.start().kill()
        daemons = [self.prepare().launch() for _ in range(4)]
        wait_for(lambda: sum(daemon.process.poll() == 3 for daemon in daemons) == 3)
        for daemon in daemons:
            if daemon.process.returncode == 3:
                daemon.process = None
        self.shard()

    def test_a_file_in_the_way_is_kept(self):
        (self.folder / "a3d.sock").write_text("precious")
        self.assert_cannot_listen("not a socket is in the way")
        self.assertEqual((self.folder / "a3d.sock").read_text(), "precious")

    def test_a_missing_folder(self):
        self.assert_cannot_listen("folder does not exist", "--listen", "unix:none/a3d.sock")

    def test_a_read_only_folder(self):
        if os.geteuid() == 0 and not shutil.which("setpriv"):
            raise unittest.SkipTest("root can write anywhere, and there is no setpriv")
        (self.folder / "locked").mkdir(0o555)
        launcher = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        self.assert_cannot_listen(
            "folder is read-only", "--listen", "unix:locked/a3d.sock", launcher=launcher
        )

    def test_a_port_in_use(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            self.assert_cannot_listen(
                "stop the program that has the port",
                "--listen",
                f"tcp:127.0.0.1:{taken.getsockname()[1]}",
                config={"tokens": {"token": TOKEN}},
            )


class Stopping(DaemonTest):
    def test_sigterm_says_goodbye_and_removes_the_socket(self):
        self.start("--rate", 1000)
        away, shard, stranger = self.shard(), self.shard(), self.peer()
        for each in away, shard:
            each.create(*(each.drifter([0, 2 * index, 0]) for index in range(50)))
        away.close()
        shard.take_frame = lambda frame: None
        shard.call("ping")
        self.daemon.stop()
        self.assertEqual((shard.farewell().code, stranger.farewell().code), ("stopping", "stopping"))
        self.assertFalse(os.path.exists(self.daemon.socket))

    def test_a_private_daemon_goes_with_its_parent(self):
        script = "import os, subprocess, sys; subprocess.run([sys.argv[1], '--parent', str(os.getpid())])"
        self.start(launcher=[sys.executable, "-c", script])
        shard = self.shard()
        self.daemon.kill()
        self.assertEqual(shard.farewell().code, "stopping")
        self.assertFalse(os.path.exists(self.daemon.socket))

    def test_a_private_daemon_outlives_ctrl_c_and_a_log_that_nobody_reads(self):
        self.daemon = self.prepare("--parent", os.getpid(), stderr=subprocess.PIPE, pipesize=4096).launch()
        log = self.daemon.process.stderr
        self.addCleanup(log.close)
        # So small a pipe may lose "is ready" too, so a greeting says when it is.
        self.assertIn(b"listening on", log.readline())
        self.shard()
        self.daemon.process.send_signal(signal.SIGINT)
        for _ in range(100):
            self.shard(space="s").close()
        log.read1()
        self.shard(space="s")
        self.assertIn(b"lines were left out", log.readline())
        log.close()
        self.shard(space="s")
        self.daemon.process.terminate()
        self.daemon.process.wait(PATIENCE)


tap.main()
