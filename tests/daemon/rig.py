"""Real daemons in a temporary folder, and peers that talk to them over real sockets."""

import itertools
import json
import os
import re
import select
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import msgpack
import page

A3DD = os.environ["A3DD"]
BUILT = Path(os.environ["A3D_BUILD"], "tests/daemon")
MAP = str(BUILT / "town.map")
PATIENCE = 60


def wait_for(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


class Daemon:
    def __init__(self, folder, *flags, config=None, launcher=(), **options):
        self.folder, self.socket = folder, str(folder / "a3d.sock")
        self.command, self.options = [*launcher, A3DD, *map(str, flags)], options
        self.log_path = Path(tempfile.mkstemp(dir=folder, suffix=".log")[1])
        self.process = None
        if config is not None:
            self.configure(config)
            self.command += ["--config", str(folder / "a3dd.json")]

    def configure(self, config):
        path = self.folder / "a3dd.json"
        path.touch(0o600)
        path.write_text(config if isinstance(config, str) else json.dumps(config))

    def launch(self):
        with open(self.log_path, "wb") as log:
            self.process = subprocess.Popen(
                self.command, **{"cwd": self.folder, "stderr": log, **self.options}
            )
        return self

    def start(self):
        self.launch().await_log("is ready")
        return self

    @property
    def log(self):
        return self.log_path.read_text()

    def await_log(self, text, count=1):
        def logged():
            ended = self.process.poll() is not None
            found = self.log.count(text) >= count
            assert found or not ended, f"the daemon exited with {self.process.returncode}:\n{self.log}"
            return found

        wait_for(logged, f"{text!r} in the log")

    @property
    def tcp(self):
        return "127.0.0.1", int(re.search(r"listening on tcp:127.0.0.1:(\d+)", self.log)[1])

    def status(self, key):
        return int(
            re.search(rf"^{key}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text(), re.M)[1]
        )

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process = None

    def stop(self):
        """A sanitizer's finding makes the exit unclean."""
        if self.process:
            process, self.process = self.process, None
            process.send_signal(signal.SIGCONT)
            process.terminate()
            try:
                assert (
                    process.wait(PATIENCE) == 0
                ), f"the daemon exited with {process.returncode}:\n{self.log}"
            finally:
                process.kill()


class Refused(Exception):
    def __init__(self, failure):
        super().__init__(f"{failure.code}: {failure.reason}")
        self.code, self.reason = failure.code, failure.reason


class Peer:
    def __init__(self, address):
        self.ids = itertools.count(1)
        self.socket = None
        self.connect(address)

    def connect(self, address):
        self.close()
        self.socket = socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET)
        self.socket.connect(address)
        self.socket.settimeout(PATIENCE)
        self.unpacker = msgpack.Unpacker()
        self.responses, self.goodbye = {}, None

    def close(self):
        if self.socket:
            self.socket.close()

    def send(self, *messages):
        self.socket.sendall(
            b"".join(each if isinstance(each, bytes) else msgpack.packb(each) for each in messages)
        )

    def request(self, method, **params):
        return [0, next(self.ids), method, page.encode(page.METHODS[method].params, params)]

    def notice(self, method, **params):
        return [2, method, page.encode(page.METHODS[method].params, params)]

    def receive(self):
        """Waits for bytes, and takes the messages that they complete. False at the end of the stream."""
        try:
            data = self.socket.recv(1 << 18)
        except ConnectionResetError:
            return False
        self.unpacker.feed(data)
        for message in self.unpacker:
            if message[0] == 1:
                self.responses[message[1]] = message[2:]
            elif message[1] == "goodbye":
                self.goodbye = page.decode("failure", message[2])
            elif message[1] == "frame":
                self.take_frame(page.decode("frame", message[2]))
        return bool(data)

    def take_frame(self, frame):
        raise AssertionError("a frame that nobody asked for")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            assert self.receive(), f"the connection ended: {self.goodbye}"
        return result

    def receive_for(self, seconds):
        deadline = time.monotonic() + seconds
        while select.select([self.socket], [], [], max(deadline - time.monotonic(), 0))[0]:
            assert self.receive(), f"the connection ended: {self.goodbye}"
            if time.monotonic() > deadline:
                break

    def response(self, request):
        self.until(lambda: request[1] in self.responses)
        failure, result = self.responses.pop(request[1])
        if failure:
            raise Refused(page.decode("failure", failure))
        return page.decode(page.METHODS[request[2]].result, result)

    def call(self, method, **params):
        request = self.request(method, **params)
        self.send(request)
        return self.response(request)

    def greet(self, role, **fields):
        self.welcome = self.call("hello", **{"version": page.VERSION, "role": role, **fields})
        return self

    def farewell(self):
        """Reads to the end of the stream, and returns the `goodbye`."""
        while self.receive():
            pass
        return self.goodbye

    def ground(self, x=0, y=0):
        """The hit of a ray straight down."""
        return self.call("ray", **{"from": [x, y, 1000], "to": [x, y, -1000]})


class Mirror(Peer):
    """Keeps what frames say, and checks what the page promises of them."""

    def __init__(self, address):
        self.bodies, self.extras, self.removals, self.shards = {}, {}, {}, {}
        self.events, self.moves, self.refusals, self.destroyed = [], [], [], []
        self.events_seen = self.events_lost = self.frames = self.applied = 0
        self.frame = None
        super().__init__(address)

    def connect(self, address):
        super().connect(address)
        self.listed, self.named = False, set()

    def take_frame(self, frame):
        self.frame, self.applied = frame, frame.applied
        self.frames += 1
        self.shards = {shard.identity: shard.name for shard in frame.shards} or self.shards
        self.destroyed += frame.destroyed
        for handle in frame.destroyed:
            self.bodies.pop(handle, None)
        for state in frame.bodies:
            self.bodies[state.body.handle] = state.body
            self.extras[state.body.handle] = {extra.key: extra.value for extra in state.extras}
            self.named.add(state.body.handle)
        for motion in frame.motions:
            vars(self.bodies[motion.handle]).update(vars(motion))
        assert all(move.handle in self.bodies for move in frame.moves)
        self.moves += frame.moves
        self.removals.update({removal.placement: removal.claims for removal in frame.removals})
        assert frame.events_before == self.events_seen or frame.events_lost
        self.events_seen = frame.events_before + len(frame.events)
        self.events_lost += frame.events_lost
        self.events += frame.events
        self.refusals += frame.refusals
        if frame.listed:
            assert not self.listed
            self.listed = True
            self.bodies = {handle: body for handle, body in self.bodies.items() if handle in self.named}

    def events_of(self, kind):
        return [event for event in self.events if event.kind == kind]


class Shard(Mirror):
    identities = itertools.count(0x90000001)

    def __init__(self, address, **hello):
        super().__init__(address)
        self.identity, self.serials = hello.get("identity") or next(self.identities), itertools.count(1)
        self.hello = {**hello, "identity": self.identity}
        self.number = 0

    def join(self):
        return self.greet("shard", **self.hello)

    def come_back(self, address):
        peers = [identity for identity in self.shards if identity != self.identity]
        self.connect(address)
        request = self.request(
            "hello",
            version=page.VERSION,
            role="shard",
            epoch=self.welcome.epoch,
            events_seen=self.events_seen,
            peers=peers,
            **self.hello,
        )
        self.send(request)
        # Frames can arrive with the welcome, which says how to count their events.
        early = []
        self.take_frame = early.append
        self.welcome = self.response(request)
        del self.take_frame
        if not self.welcome.resumed:
            self.events_seen = 0
        for frame in early:
            self.take_frame(frame)
        return self.welcome

    def batch(self, *commands, **fields):
        self.number += 1
        return self.notice("batch", **{"number": self.number, "commands": commands, **fields})

    def write(self, *commands, **fields):
        """Sends a batch, and waits for its echo."""
        self.send(self.batch(*commands, **fields))
        self.call("ping")

    def creation(self, kind, shape, size, position, **fields):
        handle = self.identity << 32 | next(self.serials)
        return "create", {
            "handle": handle,
            "kind": kind,
            "shape": {"kind": shape, "size": size},
            "position": position,
            **fields,
        }

    def ball(self, position, **fields):
        return self.creation("moving", "sphere", [1, 1, 1], position, **fields)

    def drifter(self, position=(0, 0, 0), velocity=(1, 0, 0)):
        """A ball that flies straight for ever, so that its place counts the steps."""
        return self.ball(position, velocity=velocity, gravity=0, linear_damping=0)

    def block(self, position, size=(1, 1, 1), kind="static", **fields):
        return self.creation(kind, "box", size, position, **{"bounce": 1, **fields})

    def floor(self):
        return self.block([0, 0, -0.5], [1000, 1000, 1])

    def player(self, position, **fields):
        return self.creation("player", "capsule", [0.7, 0.7, 1.8], position, mass=80, **fields)

    def create(self, *creations):
        """Returns the handle of the last."""
        for start in range(0, len(creations), 4096):
            self.write(*creations[start:start + 4096])
        return handle_of(creations[-1])


def handle_of(creation):
    return creation[1]["handle"]


def set_vector(handle, name, value):
    return "set_vector", {"handle": handle, "property": name, "value": value}


def set_number(handle, name, value):
    return "set", {"handle": handle, "property": name, "value": value}


class DaemonTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a3d-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def prepare(self, *flags, **options):
        daemon = Daemon(self.folder, *flags, **options)
        self.addCleanup(daemon.stop)
        return daemon

    def start(self, *flags, **options):
        self.daemon = self.prepare(*flags, **options).start()
        return self.daemon

    def run_to_end(self, *flags, **options):
        """Runs a daemon that should exit by itself, and returns its status and its log."""
        daemon = self.prepare(*flags, **options).launch()
        status = daemon.process.wait(PATIENCE)
        daemon.process = None
        return status, daemon.log

    def peer(self, address=None, kind=Peer, **options):
        peer = kind(address or self.daemon.socket, **options)
        self.addCleanup(peer.close)
        return peer

    def shard(self, address=None, **hello):
        return self.peer(address, Shard, **hello).join()

    def assert_refused(self, code, words, function, *arguments, **options):
        with self.assertRaises(Refused) as caught:
            function(*arguments, **options)
        self.assertEqual(caught.exception.code, code, caught.exception.reason)
        self.assertIn(words, caught.exception.reason)

    def assert_near(self, actual, expected, tolerance):
        for a, b in zip(actual, expected, strict=True):
            self.assertAlmostEqual(a, b, delta=tolerance, msg=f"{actual} is not {expected}")
