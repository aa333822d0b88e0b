"""The map's file is emptied by the server's own thread, and then again and again from outside, under rays."""

import os
import shutil
import threading

from lab import SOURCE


def run(lab):
    server = lab.server(config={"3dandreas": {"database": "scriptfiles/sample.a3dmap"}})
    path = shutil.copyfile(SOURCE / "tests/map/samples/version1.a3dmap", server.folder / "scriptfiles/sample.a3dmap")
    done = threading.Event()
    rounds = 0

    def spoil(file):
        nonlocal rounds
        while path.stat().st_size and not done.wait(0.001):
            pass
        while not done.is_set():
            os.pwrite(file.fileno(), b"\xff" * 8192, 0)
            file.truncate(0)
            rounds += 1

    # It is open before the server starts, so no lock or lease could keep the writer out.
    with path.open("r+b") as file:
        writer = threading.Thread(target=spoil, args=[file])
        writer.start()
        try:
            server.start().finish(seconds=30)
        finally:
            done.set()
            writer.join()
    assert rounds > 0
