"""The map's file is emptied by the server's own thread, and then again and again from outside, under rays."""

import os
import shutil
import threading
from pathlib import Path

from lab import SOURCE


def run(lab):
    server = lab.server(config={"3dandreas": {"database": "scriptfiles/sample.a3dmap"}})
    path = server.folder / "scriptfiles/sample.a3dmap"
    shutil.copyfile(SOURCE / "tests/map/samples/version1.a3dmap", path)
    done = threading.Event()
    rounds, mappings = 0, ""

    def spoil(file):
        nonlocal rounds, mappings
        while path.stat().st_size and not done.wait(0.001):
            pass
        mappings = Path(f"/proc/{server.process.pid}/maps").read_text()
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
    assert "memfd:a3d-map" in mappings and path.name not in mappings
