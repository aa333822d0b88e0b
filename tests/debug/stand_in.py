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
    "memory": 250_000_000,
    "memory_limit": 256_000_000,
    "limited_by": "memory",
}


def serve(test, *spaces):
    """Listens on the test's a3d.sock until the test ends."""

    class Handler(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            for uptime, (_, number, method, _) in enumerate(msgpack.Unpacker(self.rfile)):
                answers = {
                    "hello": {"version": page.VERSION},
                    "status": {"uptime": uptime, "spaces": list(spaces)},
                    "watch": spaces[0],
                }
                result = page.encode(page.METHODS[method].result, answers.get(method, {}))
                self.wfile.write(msgpack.packb([1, number, None, result]))

    server = socketserver.ThreadingUnixStreamServer(str(test.folder / "a3d.sock"), Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
