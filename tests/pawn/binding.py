"""Runs the probe component of tests/host on the real server, which is what the stand-in must agree with."""

import shutil

from lab import SOURCE, run as run_command


def run(lab):
    streamer = (lab.templates.plain() / "plugins/streamer.so").exists()
    server = lab.server(with_a3d=False, defines={"WITH_STREAMER": int(streamer)},
                        config={"test": {"streamer": streamer}})
    variant = "x86" if (server.folder / "omp-server").read_bytes()[4] == 1 else "release"
    run_command(SOURCE / "dev", "build", variant, "tests/host/probe.so")
    shutil.copy(SOURCE / "build" / variant / "tests/host/probe.so", server.folder / "components")
    (server.folder / "models").mkdir(exist_ok=True)
    for name in ("wall.dff", "wall.txd"):
        (server.folder / "models" / name).write_text("The server reads no more than a checksum.")

    server.start().wait_for("ready for a restart")
    server.console("reloadfs binding")
    server.wait_for("loaded filterscript", 2)
    server.console("gmx")
    server.finish()

    hooks = [line.split("[a3d] ")[1] for line in server.log().splitlines() if "[a3d] " in line]
    assert hooks[0].endswith("and 2345 acks"), hooks
    assert [hook for hook in hooks[1:] if "was destroyed" not in hook] == [
        "loaded filterscript 1", "loaded gamemode 2", "unloading 1", "loaded filterscript 1", "unloading 2",
        "reset", "loaded gamemode 3", "stop"], hooks
    assert hooks[3] == "object 1 was destroyed", hooks
    assert "inert at shutdown" in server.log()

    # Without $CAPI, the server says why in one line and runs on.
    broken = lab.server("gamemodes/idle.pwn", with_a3d=False, config={
        "exclude": ["$CAPI"],
        "test": {"filterscripts": [], "expected_errors": ["$CAPI component is not loaded"]}})
    shutil.copy(server.folder / "components/probe.so", broken.folder / "components")
    broken.start().finish()
    assert broken.log().count("[a3d]") == 1
