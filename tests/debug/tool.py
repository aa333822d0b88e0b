"""a3dctl as a user runs it, beside the real daemons and peers of tests/daemon/rig.py."""

import http.client
import json
import os
import signal
import struct
import subprocess
import sys
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from tap import SOURCE

sys.path.append(str(SOURCE / "tests" / "daemon"))
import rig  # noqa: E402

A3DCTL = os.environ["A3DCTL"]
SAMPLE = SOURCE / "tests" / "debug" / "samples" / "version1.a3drec"
PATIENCE = 120
rig.PATIENCE = PATIENCE
wait_for = rig.wait_for

GROUND, SHED = 1000, 1001
# It ends in a right-to-left override and an invisible tag.
NASTY = '<img src=x id=pwned>"\\\x1b[31m\u202e\U000e0041'
INVISIBLE = "[\x1b\u202e\U000e0041]"
NASTY_ESCAPED = r"\x1b[31m\xe2\x80\xae\xf3\xa0\x81\x81"  # Its end, as people are shown it.


def collision(name, low, high):
    """A COL record of version 1 that holds one box."""
    body = struct.pack("<22sH10f", name.encode(), 0, 200, 0, 0, 0, *low, *high)
    body += struct.pack("<3I6fI2I", 0, 0, 1, *low, *high, 0, 0, 0)
    return b"COLL" + struct.pack("<I", len(body)) + body


def spelled(handle):
    return f"{handle:016x}"


def parse(text):
    return json.loads(text, object_hook=lambda fields: SimpleNamespace(**fields))


class Viewer:
    """Talks to `a3dctl view` as its page does."""

    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        self.parts = urlsplit(self.address)

    def fetch(self, name, method="GET", headers=None, prefix=None, **query):
        connection = http.client.HTTPConnection(self.parts.netloc, timeout=PATIENCE)
        try:
            connection.request(
                method, f"{prefix or self.parts.path}{name}?{urlencode(query)}", headers=headers or {}
            )
            response = connection.getresponse()
            return SimpleNamespace(status=response.status, body=response.read(), headers=response.headers)
        finally:
            connection.close()

    def ask(self, name, **query):
        response = self.fetch(name, **query)
        assert response.status == 200, response.body
        return parse(response.body)

    def corners(self, name, **query):
        return [corner[:3] for corner in struct.iter_unpack("<3fI", self.fetch(name, **query).body)]

    def update(self, **query):
        """The news, with `places` and `shown` by handle for the bodies that it describes."""
        data = self.fetch("update", **query).body
        start = 4 + struct.unpack_from("<I", data)[0]
        news = parse(data[4:start])
        handles = {look.slot: int(look.handle, 16) for look in news.looks}
        middle = start + 36 * news.poses
        news.places = {handles.get(row[0]): row[1:4] for row in struct.iter_unpack("<9f", data[start:middle])}
        news.shown = {handles.get(row[0]): row[1:] for row in struct.iter_unpack("<18f", data[middle:])}
        return news

    def until(self, condition, **query):
        return wait_for(lambda: (news := self.update(**query)) and condition(news) and news, "the viewer")

    def seek(self, position):
        return self.update(position=position)


class ToolTest(rig.DaemonTest):
    def launch(self, *words, token=None):
        environment = {key: value for key, value in os.environ.items() if key != "A3D_TOKEN"}
        process = subprocess.Popen(
            [A3DCTL, *map(str, words)],
            cwd=self.folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment, **({"A3D_TOKEN": token} if token else {})},
        )
        self.addCleanup(lambda: process.returncode is None and (process.kill(), process.communicate()))
        return process

    def finish(self, process, code=0, interrupt=False):
        if interrupt:
            process.send_signal(signal.SIGCONT)
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, code, out + err)
        return SimpleNamespace(out=out, err=err)

    def tool(self, *words, **options):
        return self.finish(self.launch(*words, **options)).out

    def json(self, *words, **options):
        return parse(self.tool("--json", *words, **options))

    def assert_fails(self, code, cause, *words, **options):
        result = self.finish(self.launch(*words, **options), code)
        self.assertEqual(len(result.err.splitlines()), 1, result.err)
        self.assertIn(cause, result.err)
        return result

    def view(self, *words):
        viewer = Viewer(self.launch("view", *words))
        self.addCleanup(self.finish, viewer.process, interrupt=True)
        return viewer

    def build_map(self, name="town.map", shed_x=20):
        """Ground whose top is at z 0, and a shed of 2 m that stands on it."""
        (self.folder / "ground.col").write_bytes(collision("ground", (-100, -100, -1), (100, 100, 0)))
        (self.folder / "shed.col").write_bytes(collision("shed", (-1, -1, -1), (1, 1, 1)))
        self.tool("map", "build", "-o", name, f"{GROUND}=ground.col@0,0,0", f"{SHED}=shed.col@{shed_x},0,1")
        return self.folder / name

    def admin(self, space=""):
        peer = self.peer().greet("admin")
        peer.call("watch", space=space)
        return peer

    def start_recording(self, name="run.a3drec"):
        recorder = self.launch("record", name)
        while "Ctrl-C stops" not in (line := recorder.stderr.readline()):
            self.assertIn("copied", line)
        return recorder


def remove_shed(shard, world=-1):
    return "building", {
        "action": "remove",
        "owner": shard.identity << 32,
        "model": SHED,
        "centre": [20, 0, 1],
        "radius": 1,
        "world": world,
    }
