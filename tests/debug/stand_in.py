"""A stand-in daemon that reports whatever spaces a test gives it, such as one that stays stalled."""

import socketserver
import threading

import msgpack
from tool import rig

page = rig.page

STALLED = {
    "id": 1,
    "name": "yard",
    "state": "stalled",
    "step_age": 3.25001,
    "memory": 250 << 20,
    "memory_limit": 256 << 20,
    "limited_by": "memory",
}


# Player 3 of the shard "north" has a poor link and two objects; the farther one waits for an update.
NORTH = {"identity": 2**32 - 2, "name": "north"}
NEAR, FAR = (NORTH["identity"] << 32 | serial for serial in (1, 2))
WITH_PLAYERS = {"id": 1, "name": "yard", "shards": [NORTH, {"identity": 7, "name": "south"}]}
SOUND = {"visit": 1, "capacity": 300, "ceiling": 1000, "full_ceiling": 1000}
POOR = {"objects": 2, "rpcs": 240, "shared_rpcs": 40, "ceiling": 250, "link": "losing"}
PLAYERS = [SOUND | {"player": 0}, SOUND | POOR | {"player": 3, "position": [10, 0, 1]}]
SHOWN = [
    {"handle": FAR, "start": [13, 4, 1], "position": [13, 6, 1], "duration": 0.5, "behind": 0.25},
    {"handle": NEAR, "start": [10, 2, 1], "position": [10, 2, 1]},
]
BALL = {"kind": "moving", "shape": {"kind": "sphere", "size": [1, 1, 1]}, "awake": False}
BODIES = [
    BALL | {"handle": NEAR, "id": 1, "position": [10, 2, 1]},
    BALL | {"handle": FAR, "id": 2, "position": [13, 2, 1]},
    BALL | {"handle": FAR + 1, "id": 3, "position": [7, 2, 1]},
]


def viewers(identity, player):
    if identity != NORTH["identity"]:
        return {"viewers": [SOUND | {"player": 5}]}
    return {"viewers": PLAYERS, "shown": SHOWN if player == 3 else []}


def serve(test, *spaces):
    """Listens on the test's a3d.sock until the test ends."""

    class Handler(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            for uptime, (_, number, method, params) in enumerate(msgpack.Unpacker(self.rfile)):
                if spaces[0] is STALLED and method in ("contacts", "inspect", "viewers"):
                    continue  # These wait for the step.
                answers = {
                    "hello": {"version": page.VERSION},
                    "status": {"uptime": uptime, "spaces": list(spaces)},
                    "watch": spaces[0],
                    "viewers": method == "viewers" and viewers(*params),
                }
                result = page.encode(page.METHODS[method].result, answers.get(method, {}))
                self.wfile.write(msgpack.packb([1, number, None, result]))
                if method == "watch" and params[1] and spaces[0] is WITH_PLAYERS:
                    frame = {"shards": WITH_PLAYERS["shards"], "bodies": [{"body": body} for body in BODIES]}
                    self.wfile.write(msgpack.packb([2, "frame", page.encode("frame", frame)]))

    server = socketserver.ThreadingUnixStreamServer(str(test.folder / "a3d.sock"), Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
