"""Shots at moving targets: of the shooter's own server, and of one that never asks for the history."""


def run(lab):
    lab.server(defines={"MOVES": 1, "SHOOTS": 1}).start().finish()
    daemon = lab.daemon()
    mover, shooter = (
        lab.server(config={"a3d": {"daemon": daemon.address, "space": "range", "name": name}},
                   defines={"MOVES": int(name == "mover"), "SHOOTS": int(name == "shooter")})
        for name in ("mover", "shooter"))
    mover.start().wait_for("moving")
    shooter.start().finish()
