"""The map's file is emptied while the server has it mapped, and by the server's own thread at that."""

import shutil

from lab import SOURCE


def run(lab):
    server = lab.server(config={"3dandreas": {"database": "scriptfiles/sample.a3dmap"}})
    shutil.copyfile(SOURCE / "tests/map/samples/version1.a3dmap", server.folder / "scriptfiles/sample.a3dmap")
    server.start().finish(seconds=30)
    assert (server.folder / "scriptfiles/sample.a3dmap").stat().st_size == 0
    assert "the old map stays in use" in server.log()
