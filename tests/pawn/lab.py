"""Real open.mp servers for one test, each in a folder of its own and on a free loopback port."""

import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import time
import unittest
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
DATA = SOURCE.parent / "shared" / "data"
PATIENCE = 90


class Failure(Exception):
    pass


def run(*command, **options):
    """Runs a command to its end and returns its output."""
    result = subprocess.run([str(word) for word in command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True, errors="replace", **options)
    if result.returncode != 0:
        raise Failure(f"{command[0]} ended with status {result.returncode}:\n{result.stdout}")
    return result.stdout


def wait_until(condition, what, seconds=PATIENCE):
    """Returns the first true result of condition()."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise Failure(f"waited {seconds} s in vain for {what}")
        time.sleep(0.02)
    return result


def shared_data(name=""):
    """The path of a real collision file. Skips the test if they are absent."""
    if not DATA.is_dir():
        raise unittest.SkipTest("the real collision files are not at ../shared/data")
    return DATA / name


def socket_owner(path):
    """The id of the process that listens on that Unix socket, or None."""
    with socket.socket(socket.AF_UNIX) as probe:
        if probe.connect_ex(str(path)) != 0:
            return None
        return struct.unpack("3i", probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]


def free_port():
    """Free for the game's UDP and for the TCP of its model server."""
    while True:
        with socket.socket() as stream, socket.socket(type=socket.SOCK_DGRAM) as datagram:
            stream.bind(("127.0.0.1", 0))
            try:
                datagram.bind(stream.getsockname())
            except OSError:
                continue
            return stream.getsockname()[1]


def merged(base, changes):
    result = dict(base)
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both else value
    return result


class Process:
    """A program whose output goes to a file."""

    def __init__(self, folder, command):
        self.folder, self.command = folder, command
        self.output = folder / "output.txt"
        self.process = None

    def start(self):
        # The server can hang at shutdown if its input is at its end, so that stays open.
        with open(self.output, "ab") as output:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdin=subprocess.PIPE,
                                            stdout=output, stderr=subprocess.STDOUT)
        return self

    def running(self):
        return self.process is not None and self.process.poll() is None

    def log(self):
        return self.output.read_text(errors="replace") if self.output.exists() else ""

    def wait_for(self, text, count=1, seconds=PATIENCE):
        """Waits until the log holds `text` that many times."""
        def seen():
            running, log = self.running(), self.log()
            if log.count(text) >= count:
                return True
            if "Run time error" in log or "not registered" in log or not running:
                raise Failure(f"{self.folder.name} failed before it printed {text!r}")
            return False
        wait_until(seen, f"{self.folder.name} to print {text!r}", seconds)

    def kill(self):
        self.process.kill()
        self.process.communicate()
        self.process = None

    def ask_to_stop(self):
        self.process.terminate()

    def stop(self):
        """Fails unless it then exits with status 0."""
        if self.running():
            self.ask_to_stop()
        wait_until(lambda: not self.running(), f"{self.folder.name} to exit")
        process, self.process = self.process, None
        process.stdin.close()
        if process.returncode != 0:
            raise Failure(f"{self.folder.name} ended with status {process.returncode}")


class Daemon(Process):
    def __init__(self, folder, program, arguments):
        self.socket = folder / "a3d.sock"
        self.address = f"unix:{self.socket}"
        super().__init__(folder, [program, "--listen", self.address, *arguments])

    def start(self):
        super().start()
        wait_until(lambda: socket_owner(self.socket) == self.process.pid or not self.running(), "the daemon")
        if not self.running():
            raise Failure("the daemon did not start")
        return self


class Server(Process):
    def __init__(self, folder, compiler, expected_errors):
        super().__init__(folder, ["./omp-server"])
        self.compiler, self.expected_errors = compiler, expected_errors

    def compile(self, source, kind, defines):
        """Any warning fails the test."""
        (self.folder / kind).mkdir(exist_ok=True)
        output = run(self.compiler, source, f"-o{self.folder / kind / source.stem}.amx", "-d3", "-;+", "-(+",
                     f"-i{self.folder / 'qawno/include'}", f"-i{HERE}", f"-i{source.parent}",
                     *(f"{name}={value}" for name, value in defines.items()))
        if ": warning" in output:
            raise Failure(output)

    def console(self, command):
        """Types a command, such as "gmx" or "loadfs NAME"."""
        self.process.stdin.write(command.encode() + b"\n")
        self.process.stdin.flush()

    def ask_to_stop(self):
        self.console("exit")

    def private_daemon(self):
        """The process id of the daemon that the component started."""
        return wait_until(lambda: socket_owner(self.folder / "a3d.sock"), "the private daemon")

    def finish(self, seconds=PATIENCE):
        """Waits for the script's Finish(), and shuts down."""
        self.wait_for("check: finished", seconds=seconds)
        self.stop()

    def problems(self):
        return [line for line in self.log().splitlines()
                if "check: FAILED" in line or ("[Error]" in line or "Run time error" in line)
                and not any(part in line for part in self.expected_errors)]


class Lab:
    """What a test's Python file gets. Whatever still runs at the end is shut down, and must exit cleanly."""

    def __init__(self, name, folder, templates, compiler):
        self.name, self.folder, self.templates, self.compiler = name, folder, templates, compiler
        self.processes = []

    def program(self, name):
        """The path of the installed a3dd or a3dctl."""
        return self.templates.installed() / name

    def daemon(self, *arguments, config=None):
        """Starts a separate daemon. `config` is its configuration, as a dict."""
        folder = self.folder / f"daemon-{len(self.processes)}"
        folder.mkdir()
        if config is not None:
            (folder / "a3dd.json").write_text(json.dumps(config))
            arguments += ("--config", "a3dd.json")
        self.processes.append(Daemon(folder, self.program("a3dd"), arguments))
        return self.processes[-1].start()

    def server(self, script=None, config=None, defines=None, with_a3d=True):
        """Prepares a server, which start() then runs.

        `script` is the gamemode's path from this folder, NAME.pwn by default. `config` is merged over
        NAME.json and the defaults. `defines` become constants of the scripts.
        """
        source = HERE / (script or f"{self.name}.pwn")
        settings = merged(self.own_settings(), config or {})
        test = settings.pop("test", {})
        folder = self.folder / f"server-{len(self.processes)}"
        shutil.copytree(self.templates.installed() if with_a3d else self.templates.plain(), folder)
        server = Server(folder, self.compiler, test.get("expected_errors", []))
        self.processes.append(server)

        pawn = {"main_scripts": [source.stem], "side_scripts": [], "legacy_plugins": []}
        server.compile(source, "gamemodes", defines or {})
        sources = [source]
        for name in test.get("filterscripts", []) + test.get("spare_filterscripts", []):
            sources.append(HERE / "filterscripts" / f"{name}.pwn")
            server.compile(sources[-1], "filterscripts", defines or {})
        pawn["side_scripts"] = [f"filterscripts/{Path(name).name}" for name in test.get("filterscripts", [])]
        if test.get("streamer", any("#include <streamer>" in path.read_text() for path in sources)):
            if not (folder / "plugins/streamer.so").exists():
                raise unittest.SkipTest("the server has no plugins/streamer.so")
            pawn["legacy_plugins"] = ["streamer"]
        for target, origin in test.get("files", {}).items():
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(HERE / origin, folder / target)

        # Nothing is taken from the server's own config.json, and no test can reach beyond loopback.
        port = free_port()
        defaults = {"max_bots": 20, "artwork": {"enable": False}, "pawn": pawn}
        private = {"announce": False, "enable_query": False, "network": {"bind": "127.0.0.1", "port": port},
                   "artwork": {"port": port, "web_server_bind": "127.0.0.1"}}
        whole = merged(merged(defaults, settings), private)
        (folder / "config.json").write_text(json.dumps(whole, default=str))
        return server

    def own_settings(self):
        path = HERE / f"{self.name}.json"
        text = path.read_text() if path.exists() else "{}"
        return json.loads(Template(text).safe_substitute(DATA=shared_data() if "$DATA" in text else ""))

    def strays(self):
        """Processes that work in this test's folder, or were started from it."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if any((entry / link).readlink().is_relative_to(self.folder) for link in ("cwd", "exe")):
                    found.append(int(entry.name))
            except OSError:
                pass
        return found

    def conclude(self):
        """Returns the number of checks that passed."""
        for process in sorted(self.processes, key=lambda process: isinstance(process, Daemon)):
            if process.process:
                process.stop()
        wait_until(lambda: not self.strays(), "the private daemon to go with its server", 5)
        servers = [process for process in self.processes if isinstance(process, Server)]
        problems = [line for server in servers for line in server.problems()]
        if problems:
            raise Failure("\n".join(problems))
        return sum(server.log().count("check: passed") for server in servers)

    def clean_up(self):
        for process in self.processes:
            if process.process:
                process.kill()
        for stray in self.strays():
            os.kill(stray, signal.SIGKILL)
